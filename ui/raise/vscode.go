package raise

import (
	"context"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/core/subpath"
)

// vsCode is Visual Studio Code or a fork of it. Its command raises the window that has a folder open.
type vsCode struct{}

var errEditorTab = message.New("editor_tab_unknown", "the editor offers no way to pick a terminal or a conversation")

// product is the part of an editor's product.json that tells it from its forks.
type product struct {
	Name    string `json:"nameShort"`
	Command string `json:"applicationName"`
	Scheme  string `json:"urlProtocol"`
	// commandDirs are where its command may be.
	commandDirs []string
}

func (vsCode) shows(t session.Terminal) bool {
	_, found := productOf(t)
	return found
}

func (vsCode) selectTab(ctx context.Context, t session.Terminal) (selection, error) {
	editor, _ := productOf(t) // shows has found it
	var selected selection
	// Given a folder that is not open, the command would open a new window.
	if folder := editor.openFolderAbove(t.Dir); folder != "" {
		if _, err := output(ctx, editor.commandPath(), folder); err != nil {
			return selection{}, err
		}
		selected.title = filepath.Base(folder)
	}
	// A link goes to the window in front, and with the wrong one there it would open the conversation twice.
	rest, linked := strings.CutPrefix(t.Link, "vscode:")
	if !linked || selected.title == "" {
		return selected, errEditorTab
	}
	return selected, openLink(ctx, editor.Scheme+":"+rest)
}

// productOf looks for a product.json in each folder above the terminal's emulator.
func productOf(t session.Terminal) (product, bool) {
	for _, path := range t.Programs {
		for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			for _, app := range []string{filepath.Join(dir, "resources", "app"), filepath.Join(dir, "Resources", "app")} {
				editor := product{commandDirs: []string{filepath.Join(dir, "bin"), filepath.Join(app, "bin")}}
				if readJSON(filepath.Join(app, "product.json"), &editor) && editor.Command != "" {
					return editor, true
				}
			}
		}
	}
	return product{}, false
}

func (p product) commandPath() string {
	for _, dir := range p.commandDirs {
		if path, err := exec.LookPath(filepath.Join(dir, p.Command)); err == nil {
			return path
		}
	}
	return p.Command
}

// openFolderAbove returns the innermost folder that holds dir and is open in a window, or "".
func (p product) openFolderAbove(dir string) (folder string) {
	config, _ := os.UserConfigDir() // with none, the file is not found
	var state struct {
		Open struct {
			Folders []struct {
				URI string `json:"folderUri"`
			} `json:"folders"`
		} `json:"backupWorkspaces"`
	}
	readJSON(filepath.Join(config, p.Name, "User", "globalStorage", "storage.json"), &state)
	for _, open := range state.Open.Folders {
		path := pathOf(open.URI)
		if subpath.Within(dir, path) && len(path) > len(folder) {
			folder = path
		}
	}
	return folder
}

// pathOf returns the path in a file URI, or "" for any other, such as a container's.
func pathOf(uri string) string {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" {
		return ""
	}
	if runtime.GOOS == "windows" {
		return filepath.FromSlash(strings.TrimPrefix(u.Path, "/"))
	}
	return u.Path
}

func readJSON[T any](path string, into *T) bool {
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, into) == nil
}
