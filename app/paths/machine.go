package paths

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Several machines can share a home folder, but not a lock, a socket, SQLite's log or a process id. So the
// state folder belongs to the first machine that used it, and each other has a folder of its own inside it.

// ownerFile names the machine that a state folder belongs to.
const ownerFile = "machine"

// machine is a computer. The zero value is one that cannot be told from others.
type machine struct{ id, name string }

func (m machine) idHash() string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(m.id))) }

// folderIn returns the folder below root that the machine uses, or "" for root itself.
func (m machine) folderIn(root string, networked func(dir string) bool) string {
	owner, err := os.ReadFile(filepath.Join(root, ownerFile))
	if err != nil || len(owner) == 0 || m == (machine{}) || string(owner) == m.label() {
		return ""
	}
	own := filepath.Join("machines", fmt.Sprintf("%s-%.8s", m.name, m.idHash()))
	_, err = os.Stat(filepath.Join(root, own))
	usedBefore := err == nil
	if usedBefore || networked(root) {
		return own
	}
	// On a local disk, the machine was renamed or the home folder moved here, unless the other is using it now.
	another := m.id != "" && !strings.HasPrefix(string(owner), m.idHash())
	if another && locked(filepath.Join(root, "control.lock")) {
		return own
	}
	return ""
}

// ClaimFolder records that the state folder is this machine's, unless it is another's. It
// returns the paths as they are then, since another machine may have claimed it a moment ago.
func (p Paths) ClaimFolder() (Paths, error) {
	err := thisMachine().claim(p.root, networked)
	if err != nil {
		return p, fmt.Errorf("cannot write to the state folder: %w; check that its disk has room", err)
	}
	return Of(p.Home), nil
}

// claim writes the machine's label to the owner file of root, unless root is another machine's.
func (m machine) claim(root string, networked func(string) bool) error {
	path := filepath.Join(root, ownerFile)
	owner, _ := os.ReadFile(path) // there may be none
	if m == (machine{}) || string(owner) == m.label() || m.folderIn(root, networked) != "" {
		return nil
	}
	if err := os.MkdirAll(root, 0o700); err != nil {
		return err
	}
	mode := os.O_TRUNC
	if owner == nil {
		mode = os.O_EXCL
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if _, err := file.WriteString(m.label()); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}

// label names the machine in the owner file. It holds a hash of the id, which is not for others to read.
func (m machine) label() string { return m.idHash() + " " + m.name }
