package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"agentdeck/providers/catalog"
)

// sources parses every Go file but the tests, whatever its build constraints.
func sources(t *testing.T) map[string]*ast.File {
	t.Helper()
	files := map[string]*ast.File{}
	err := filepath.WalkDir(".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && path != "." && (strings.HasPrefix(d.Name(), ".") || d.Name() == "testdata") {
			return filepath.SkipDir
		}
		if err == nil && strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			files[filepath.ToSlash(path)], err = parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		}
		return err
	})
	if err != nil || files["core/session/state.go"] == nil {
		t.Fatalf("cannot read the sources: %v", err)
	}
	return files
}

// broken returns the rule that forbids file to import path, if one does.
func broken(file, path string) string {
	may := map[string][]string{
		"main.go":   {"app"},
		"app":       {"app", "core", "providers", "ui", "hardware", "assets", "firmware"},
		"assets":    {"assets"},
		"core":      {"core", "assets"},
		"providers": {"providers", "core"},
		"ui":        {"ui", "core", "assets"},
		"hardware":  {"hardware", "core", "firmware"},
	}
	from, _, _ := strings.Cut(file, "/")
	own, isOwn := strings.CutPrefix(path, "agentdeck/")
	to, _, _ := strings.Cut(own, "/")
	switch {
	case isOwn && !slices.Contains(may[from], to):
		return from + " may not import " + to
	case strings.HasPrefix(path, "fyne.io/fyne/v2") && !strings.HasPrefix(file, "ui/window/"):
		return "only ui/window may import Fyne"
	case from == "core" && slices.Contains([]string{"os", "os/exec", "net", "net/http", "syscall", "database/sql"}, path):
		return "core does no I/O"
	case strings.HasPrefix(own, "providers/builtin/") && !mayImportACLI(file):
		return "only the list may import a CLI's package"
	case isOwn && strings.HasPrefix(file, "app/cli/") && slices.Contains(notForCommands, own):
		return "a command only parses and prints"
	case isOwn && strings.HasPrefix(file, "core/coordinator/") && own == "core/protocol":
		return "the coordinator knows nothing of requests"
	}
	return ""
}

// notForCommands are packages that do the work, which a command leaves to a call that the window could make too.
var notForCommands = []string{"app/fan/git", "app/store", "core/coordinator", "providers/discover", "providers/input"}

func mayImportACLI(file string) bool {
	return strings.HasPrefix(file, "providers/builtin/") || strings.HasPrefix(file, "providers/reporter/") || strings.HasPrefix(file, "providers/providertest/")
}

func TestImportsGoOneWay(t *testing.T) {
	for name, file := range sources(t) {
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			if rule := broken(name, path); rule != "" {
				t.Errorf("%s imports %s, but %s", name, path, rule)
			}
		}
	}
}

func TestImportRulesCatchABreach(t *testing.T) {
	for _, breach := range [][2]string{
		{"core/deck/a.go", "agentdeck/providers"},
		{"core/deck/a.go", "os"},
		{"ui/tray/a.go", "agentdeck/hardware/mirror"},
		{"ui/tray/a.go", "fyne.io/fyne/v2/app"},
		{"providers/a.go", "agentdeck/ui/raise"},
		{"app/cli/a.go", "agentdeck/app/fan/git"},
		{"app/doctor/a.go", "agentdeck/providers/builtin/pi"},
		{"core/coordinator/a.go", "agentdeck/core/protocol"},
		{"assets/a.go", "agentdeck/core/screen"},
	} {
		if broken(breach[0], breach[1]) == "" {
			t.Errorf("%s may import %s", breach[0], breach[1])
		}
	}
}

// ordinaryWords are the names of CLIs that also mean something else.
var ordinaryWords = []string{"amp", "crush", "cursor", "goose", "grok", "kilo"}

// namesCLI reports whether a string names a CLI. An ordinary word does so only where it is written as a name is:
// alone, as a folder, a session's id or a program, or with a capital inside a sentence.
func namesCLI(text, cli string) bool {
	if !slices.Contains(ordinaryWords, cli) {
		words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r < 'a' || r > 'z' })
		return slices.Contains(words, cli)
	}
	capital := strings.ToUpper(cli[:1]) + cli[1:]
	asName := fmt.Sprintf(`^%[1]s(-\w*|$)|(^|/)\.%[1]s\b|/%[1]s(/|$)|[a-z,] %[2]s\b|\b%[3]s_[A-Z]`, cli, capital, strings.ToUpper(cli))
	return regexp.MustCompile(asName).MatchString(text)
}

func TestANameIsToldFromAnOrdinaryWord(t *testing.T) {
	for text, want := range map[string]bool{
		"cursor": true, "cursor-1": true, "~/.cursor/hooks.json": true, "restart Cursor": true, "CURSOR_API_KEY": true, "bin/amp": true,
		"start pi again": true, "PI_OFFLINE": true,
		"the cursor and the label": false, "cursor_left_moved": false, "#{cursor_x}": false, "Cursor moved": false, "&amp;": false, "pipe": false,
	} {
		got := namesCLI(text, "cursor") || namesCLI(text, "amp") || namesCLI(text, "pi")
		if got != want {
			t.Errorf("%q names a CLI: %t, want %t", text, got, want)
		}
	}
}

func TestOnlyItsOwnPackageNamesACLI(t *testing.T) {
	clis := catalog.Builtin().Names()
	for name, file := range sources(t) {
		if name == "providers/builtin/builtin.go" || name == "providers/builtin/hooks/hooks.go" || strings.HasPrefix(name, "providers/providertest/") {
			continue
		}
		for _, text := range stringsIn(file) {
			for _, cli := range clis {
				mentioned := strings.Contains(strings.ToLower(text), cli)
				if mentioned && namesCLI(text, cli) && !strings.HasPrefix(name, "providers/builtin/"+cli+"/") {
					t.Errorf("%s names %s in %q", name, cli, text)
				}
			}
		}
	}
}

// stringsIn returns a file's string literals. Imports have rules of their own, which let a CLI build on its ancestor's package.
func stringsIn(file *ast.File) (texts []string) {
	ast.Inspect(file, func(n ast.Node) bool {
		if literal, ok := n.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value) // it was parsed as a string
			texts = append(texts, text)
		}
		_, isImport := n.(*ast.ImportSpec)
		return !isImport
	})
	return texts
}

func TestNoPatternIsCompiledAsTheProgramStarts(t *testing.T) {
	for name, file := range sources(t) {
		ast.Inspect(file, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl, *ast.FuncLit:
				return false
			case *ast.SelectorExpr:
				if n.Sel.Name == "MustCompile" && !strings.HasPrefix(name, "providers/providertest/") {
					t.Errorf("%s compiles a pattern in every run; use lazy.Regexp", name)
				}
			}
			return true
		})
	}
}

// linked lists the packages that a package links on each system, itself included.
func linked(t *testing.T, pkg string) []string {
	t.Helper()
	var all []string
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.Command("go", "list", "-deps", pkg)
		list.Env = append(list.Environ(), "CGO_ENABLED=0", "GOOS="+system)
		out, err := list.Output()
		if err != nil || len(out) == 0 {
			t.Fatalf("go list %s for %s: %v", pkg, system, err)
		}
		all = append(all, strings.Fields(string(out))...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func TestLeavesLinkNothingHeavy(t *testing.T) {
	heavy := []string{
		"fyne.io/", "modernc.org/", "github.com/spf13/cobra", "github.com/pelletier/", "go.yaml.in/", "github.com/fsnotify/",
		"github.com/charmbracelet/bubbletea", "charm.land/", "net/http", "crypto/tls",
		"agentdeck/ui", "agentdeck/hardware", "agentdeck/app/config", "agentdeck/core/coordinator", "agentdeck/core/language",
		"agentdeck/providers/catalog",
	}
	for leaf, more := range map[string][]string{
		"./app/agentdeck-hook": {"agentdeck/core/lazy"},
		"./app/client":         {"agentdeck/providers", "os/exec"},
		"./core/protocol":      {"agentdeck/providers", "agentdeck/app", "os/exec", "net"},
	} {
		for _, pkg := range linked(t, leaf) {
			forbidden := slices.ContainsFunc(slices.Concat(heavy, more), func(prefix string) bool {
				return pkg == prefix || prefix != "net" && strings.HasPrefix(pkg, prefix) // net/url only parses
			})
			if forbidden && pkg != "agentdeck/providers/localsocket" { // which is all that a client needs of them
				t.Errorf("%s links %s", leaf, pkg)
			}
		}
	}
}

func TestOnlyTheGuardedPathSendsKeys(t *testing.T) {
	callers := map[string]bool{}
	for name, file := range sources(t) {
		ast.Inspect(file, func(n ast.Node) bool {
			if selector, ok := n.(*ast.SelectorExpr); ok && selector.Sel.Name == "SendIfUnchanged" {
				callers[filepath.ToSlash(filepath.Dir(name))] = true
			}
			return true
		})
	}
	if len(callers) != 1 || !callers["providers/input"] {
		t.Errorf("keys are sent from %v; only providers/input may, since it checks the agent first", callers)
	}
}
