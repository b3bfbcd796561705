package integration

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"agentdeck/core/message"
	"agentdeck/providers/atomicfile"
)

// Change is a planned edit of a target's file. Nil content means no file.
type Change struct {
	Target
	before, after []byte
	installs      bool
	receipt       receipt
}

// Install plans the change that installs the integration, or brings it up to date.
func (t Target) Install() (Change, error) {
	before, err := t.read()
	if err != nil {
		return Change{}, t.wrapUnchanged(err)
	}
	after, err := t.Add(before)
	if err != nil {
		return Change{}, t.wrapUnchanged(err)
	}
	return Change{Target: t, before: before, after: after, installs: true, receipt: readReceipt(t.receiptPath())}, nil
}

// Uninstall plans the change that removes the integration.
func (t Target) Uninstall() (Change, error) {
	before, err := t.read()
	if err != nil {
		return Change{}, t.wrapUnchanged(err)
	}
	c := Change{Target: t, before: before, receipt: readReceipt(t.receiptPath())}
	c.after, err = c.original()
	if err != nil {
		return Change{}, t.wrapUnchanged(err)
	}
	return c, nil
}

// wrapUnchanged adds to an error that the target's file was not changed.
func (t Target) wrapUnchanged(err error) error {
	return message.New("file_left_alone", "{path} was not changed: {cause}", t.Path, err)
}

// original is the file as it was before the install or, if it has been edited since, as it is without our part.
func (c Change) original() ([]byte, error) {
	if data, ok := c.receipt.undo(c.before); ok {
		return data, nil
	}
	return c.Remove(c.before, c.receipt.Created)
}

// Empty reports whether the file is already as it should be.
func (c Change) Empty() bool {
	return bytes.Equal(c.before, c.after) && (c.before == nil) == (c.after == nil)
}

// Diff shows the change, and none of the user's own values, since those might hold a key.
func (c Change) Diff() string {
	name := func(content []byte) string {
		if content == nil {
			return os.DevNull
		}
		return c.Path
	}
	before := string(c.Hide(c.before))
	after := string(c.Hide(c.after))
	diff, _ := udiff.ToUnified(name(c.before), name(c.after), before, udiff.Lines(before, after), 0) // the edits fit
	return diff
}

// Apply makes the change, unless the file has changed since it was planned.
func (c Change) Apply() error {
	current, err := c.read()
	if err != nil {
		return c.wrapUnchanged(err)
	}
	if !bytes.Equal(current, c.before) {
		return c.wrapUnchanged(message.New("file_just_changed", "it has just been changed by something else; run the command again"))
	}
	if !c.installs {
		return c.uninstall()
	}
	if c.Empty() {
		return nil
	}
	return c.install()
}

// install writes the target's file, and then the receipt by which that can be undone.
func (c Change) install() error {
	r := c.newReceipt()
	for _, dir := range []string{filepath.Dir(c.Path), c.records.dir} {
		r.Folders = append(missingDirs(dir), r.Folders...)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return c.wrapManualFix(err)
		}
	}
	if err := atomicfile.WritePreserving(c.Path, c.after); err != nil {
		removeEmpty(r.Folders)
		return c.wrapManualFix(err)
	}
	c.forgetHeard()
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return atomicfile.WritePreserving(c.receiptPath(), data)
}

// newReceipt returns the receipt of an install. An update keeps what the first install created.
func (c Change) newReceipt() receipt {
	r := receipt{Homes: c.Homes, Created: c.receipt.Created, Folders: c.receipt.Folders, After: digest(c.after)}
	firstInstall := !c.In(c.before)
	if firstInstall {
		r.Created = c.before == nil
	}
	original, err := c.original()
	if err == nil && original != nil {
		r.Before = digest(original)
		r.Undo = udiff.Strings(string(c.after), string(original))
	}
	return r
}

func (c Change) uninstall() error {
	var err error
	switch {
	case c.Empty():
	case c.after == nil:
		err = os.Remove(c.Path)
	default:
		err = atomicfile.WritePreserving(c.Path, c.after)
	}
	if err != nil {
		return c.wrapManualFix(err)
	}
	c.forgetHeard()
	_ = os.Remove(c.receiptPath()) // there may be none
	removeEmpty(c.receipt.Folders)
	return nil
}

// wrapManualFix adds to an error that the person can make the change by hand.
func (c Change) wrapManualFix(err error) error {
	return c.wrapUnchanged(message.New("change_by_hand", "{cause}; make the change shown above by hand", err))
}

func (c Change) forgetHeard() {
	for _, home := range c.Homes {
		_ = os.Remove(c.records.path(c.Provider, home, ".heard")) // there may be none
	}
}

// missingDirs lists dir and those of its parents that do not exist, deepest first.
func missingDirs(dir string) []string {
	var dirs []string
	for !slices.Contains(dirs, dir) { // a root is its own parent
		if _, err := os.Lstat(dir); !errors.Is(err, os.ErrNotExist) {
			break
		}
		dirs = append(dirs, dir)
		dir = filepath.Dir(dir)
	}
	return dirs
}

func removeEmpty(dirs []string) {
	for _, dir := range dirs {
		_ = os.Remove(dir) // it fails for one that has come into use
	}
}
