package main

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock    = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	markdownLink = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor  = regexp.MustCompile(`[^\p{L}\p{N} _-]`)
	pageMention  = regexp.MustCompile(`\bdocs/[\w/.-]+\.md\b`)
)

// repositoryFiles returns the text of each file whose name ends in one of the suffixes, by its path.
func repositoryFiles(t *testing.T, suffixes ...string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if d.IsDir() && name != "." && (strings.HasPrefix(d.Name(), ".") || d.Name() == "dist") {
			return fs.SkipDir
		}
		wanted := slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
		if !wanted || d.IsDir() {
			return nil
		}
		text, err := os.ReadFile(name)
		files[name] = string(text)
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d files; error: %v", len(files), err)
	}
	return files
}

// link is the target of a relative link, with its file's path from the top of the repository.
type link struct{ file, anchor string }

func relativeLinks(page, text string) []link {
	var links []link
	for _, match := range markdownLink.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
		if strings.Contains(match[1], "://") {
			continue
		}
		file, anchor, _ := strings.Cut(match[1], "#")
		if file == "" {
			file = path.Base(page)
		}
		links = append(links, link{file: path.Join(path.Dir(page), file), anchor: anchor})
	}
	return links
}

// anchors returns the anchor that GitHub gives each heading.
func anchors(text string) []string {
	var all []string
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		all = append(all, strings.ReplaceAll(words, " ", "-"))
	}
	return all
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	pages := repositoryFiles(t, ".md")
	for page, text := range pages {
		for _, to := range relativeLinks(page, text) {
			if _, err := os.Stat(to.file); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, to.file)
			} else if to.anchor != "" && !slices.Contains(anchors(pages[to.file]), to.anchor) {
				t.Errorf("%s links to %s#%s, which is not a heading there", page, to.file, to.anchor)
			}
		}
	}
}

func TestTheCodeNamesOnlyPagesThatTheManualHas(t *testing.T) {
	for file, text := range repositoryFiles(t, ".go", ".py", ".sh", ".toml", "Makefile") {
		for _, page := range pageMention.FindAllString(text, -1) {
			if _, err := os.Stat(page); err != nil {
				t.Errorf("%s names %s, which does not exist", file, page)
			}
		}
	}
}

func TestTheManualsIndexListsEveryPage(t *testing.T) {
	const index = "docs/README.md"
	pages := repositoryFiles(t, ".md")
	listed := relativeLinks(index, pages[index])
	for page := range pages {
		if path.Dir(page) == "docs" && page != index && !slices.Contains(listed, link{file: page}) {
			t.Errorf("%s does not list %s", index, page)
		}
	}
}

func TestEachReadmeNamesAtMostTenPagesOfTheManual(t *testing.T) {
	pages := repositoryFiles(t, ".md")
	for _, readme := range []string{"README.md", "README.zh-CN.md"} {
		named := map[string]bool{}
		for _, to := range relativeLinks(readme, pages[readme]) {
			if strings.HasSuffix(to.file, ".md") && !strings.HasPrefix(to.file, "README") {
				named[to.file] = true
			}
		}
		if len(named) == 0 || len(named) > 10 {
			t.Errorf("%s names %d pages: %v", readme, len(named), slices.Sorted(maps.Keys(named)))
		}
	}
}
