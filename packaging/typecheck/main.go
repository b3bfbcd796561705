// Typecheck checks this module's files as they are built on macOS with cgo, which no other system can compile.
// It reads the libraries' declarations from their source, and leaves their C out.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// listed is what go list says of a package.
type listed struct {
	ImportPath, Dir   string
	GoFiles, CgoFiles []string
	ImportMap         map[string]string
	Module            *struct{ Main bool }
}

func main() {
	if err := checkModule(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func checkModule() error {
	list := exec.Command("go", "list", "-deps", "-json=ImportPath,Dir,GoFiles,CgoFiles,ImportMap,Module", "./...")
	list.Env = append(os.Environ(), "GOOS=darwin", "GOARCH=arm64", "CGO_ENABLED=1")
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		return err
	}
	c := checker{files: token.NewFileSet(), packages: map[string]*types.Package{}}
	for packages := json.NewDecoder(bytes.NewReader(out)); packages.More(); { // each comes after those that it imports
		var p listed
		if err := packages.Decode(&p); err != nil {
			return err
		}
		if err := c.check(p); err != nil {
			return err
		}
	}
	return errors.Join(c.faults...)
}

type checker struct {
	files    *token.FileSet
	packages map[string]*types.Package
	// renamed has the true paths of what the package in hand imports from a vendor folder.
	renamed map[string]string
	faults  []error
}

// Import implements [types.Importer].
func (c *checker) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if renamed, ok := c.renamed[path]; ok {
		path = renamed
	}
	if p, ok := c.packages[path]; ok {
		return p, nil
	}
	return nil, errors.New("it was not listed")
}

func (c *checker) check(p listed) error {
	var files []*ast.File
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		file, err := parser.ParseFile(c.files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	ours := p.Module != nil && p.Module.Main
	config := types.Config{Importer: c, FakeImportC: true, IgnoreFuncBodies: !ours, Error: func(fault error) {
		if ours {
			c.faults = append(c.faults, fault)
		}
	}}
	c.renamed = p.ImportMap
	c.packages[p.ImportPath], _ = config.Check(p.ImportPath, c.files, files, nil) // each fault has gone to Error
	return nil
}
