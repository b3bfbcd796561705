package apptest

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"agentdeck/providers/providertest/mockmodel"
)

// CheckNoLeak fails the test if the word that is in every prompt and reply is in what status
// and explain print, in the state folder, or in the given texts, which are keyed by where they showed.
func (r *Rig) CheckNoLeak(texts map[string]string) {
	r.T.Helper()
	all := r.stateFiles()
	maps.Copy(all, texts)
	commands := []string{"status", "status --json"}
	for _, s := range r.Status().Sessions {
		commands = append(commands, "explain "+s.ID, "explain --json "+s.ID)
	}
	for _, command := range commands {
		all[command] = r.Run(strings.Fields(command)...)
	}
	for where, text := range all {
		if strings.Contains(strings.ToLower(text), mockmodel.Marker) {
			r.T.Errorf("conversation text is in %s", where)
		}
	}
}

// stateFiles reads the state folder, but for the tasks' folders, which are the one place for their text.
func (r *Rig) stateFiles() map[string]string {
	r.T.Helper()
	files := map[string]string{}
	r.Must(filepath.WalkDir(r.StatePath(""), func(path string, entry fs.DirEntry, err error) error {
		if path == r.StatePath("tasks") {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, _ := os.ReadFile(path) // a journal may come and go
		files[path] = string(content)
		return nil
	}))
	if len(files) == 0 {
		r.T.Fatal("found no store or log to search")
	}
	return files
}
