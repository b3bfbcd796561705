package launch

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"agentdeck/core/message"
	"agentdeck/providers/rules"
	"agentdeck/providers/settings"
)

// mergeJSON returns variables that each hold the user's own object, with one of objects merged into it.
func (r Recipe) mergeJSON(objects map[string]string, files string) (map[string]string, error) {
	quoted, err := json.Marshal(files)
	if err != nil {
		return nil, err
	}
	folder := string(quoted[1 : len(quoted)-1])
	merged := map[string]string{}
	for name, object := range objects {
		merged[name], err = settings.Merge(r.Environment()[name], strings.ReplaceAll(object, rules.FilesMark, folder))
		if err != nil {
			return nil, message.New("variable_not_extended", "cannot add to the variable {variable}: {cause}", name, err)
		}
	}
	return merged, nil
}

// writeFiles puts contents below a folder, by their paths. It leaves alone one that is up to date, which a CLI may be reading.
func writeFiles(folder string, files map[string][]byte) error {
	for name, content := range files {
		path := filepath.Join(folder, filepath.FromSlash(name))
		there, _ := os.ReadFile(path) // at first there is none
		if bytes.Equal(there, content) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return err
		}
	}
	return nil
}
