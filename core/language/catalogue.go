package language

import (
	"embed"
	"io/fs"
	"iter"
	"strings"
	"sync"

	"agentdeck/core/message"
)

//go:embed zh/*.txt
var files embed.FS

// chinese is read on first use, so that English costs nothing.
var chinese = sync.OnceValue(func() map[string]string {
	translations := map[string]string{}
	for e := range entries() {
		translations[e.key] = e.translation
	}
	return translations
})

// entry is a line of the catalogue. Its translation is empty if the line has none.
type entry struct {
	file        string
	key         string
	translation string
}

// codeKey is the key of a message. The mark keeps it apart from an English word.
func codeKey(code message.Code) string { return "@" + string(code) }

// entries yields each line that is not empty or a comment. In a line, \n stands for a line break.
func entries() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		names, _ := fs.Glob(files, "zh/*.txt") // the pattern is valid
		for _, name := range names {
			text, _ := files.ReadFile(name) // it is embedded
			for line := range strings.Lines(string(text)) {
				line = strings.TrimRight(line, "\r\n")
				if line == "" || strings.HasPrefix(line, "# ") {
					continue
				}
				key, translation, _ := strings.Cut(strings.ReplaceAll(line, `\n`, "\n"), " = ")
				if !yield(entry{file: name, key: key, translation: translation}) {
					return
				}
			}
		}
	}
}
