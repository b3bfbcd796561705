package paths

import (
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"
)

func TestMachinesThatShareAHomeHaveAFolderEach(t *testing.T) {
	first := machine{id: "1", name: "first"}
	for name, c := range map[string]struct {
		next               machine
		networked, running bool
		ownFolder          bool
	}{
		"the same machine":           {next: first, networked: true, running: true},
		"another, on the network":    {next: machine{id: "2", name: "second"}, networked: true, ownFolder: true},
		"a clone, on the network":    {next: machine{id: "1", name: "second"}, networked: true, ownFolder: true},
		"another, while it is used":  {next: machine{id: "2", name: "second"}, running: true, ownFolder: true},
		"the home moved to another":  {next: machine{id: "2", name: "second"}},
		"renamed while running":      {next: machine{id: "1", name: "renamed"}, running: true},
		"a container on the machine": {next: machine{name: "box"}, running: true},
	} {
		t.Run(name, func(t *testing.T) {
			root, networked := t.TempDir(), func(string) bool { return c.networked }
			if err := first.claim(root, networked); err != nil {
				t.Fatal(err)
			}
			if c.running {
				lock := flock.New(filepath.Join(root, "control.lock"))
				defer lock.Close()
				if err := lock.Lock(); err != nil {
					t.Fatal(err)
				}
			}
			if err := c.next.claim(root, networked); err != nil {
				t.Fatal(err)
			}
			if folder := c.next.folderIn(root, networked); (folder != "") != c.ownFolder {
				t.Errorf("it uses the folder %q", folder)
			}
			if folder := first.folderIn(root, networked); c.ownFolder && folder != "" {
				t.Errorf("the first has moved to %q", folder)
			}
		})
	}
}
