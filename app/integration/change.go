package integration

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"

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
	c := Change{Target: t, installs: true, receipt: readReceipt(t.receiptPath())}
	var err error
	if c.before, err = t.read(); err == nil {
		c.after, err = t.Add(c.before)
	}
	return c, t.leftAlone(err)
}

// Uninstall plans the change that removes the integration.
func (t Target) Uninstall() (Change, error) {
	c := Change{Target: t, receipt: readReceipt(t.receiptPath())}
	var err error
	if c.before, err = t.read(); err == nil {
		c.after, err = c.original()
	}
	return c, t.leftAlone(err)
}

func (t Target) leftAlone(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s is left alone: %w", t.Path, err)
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
	switch now, err := c.read(); {
	case err != nil:
		return c.leftAlone(err)
	case !bytes.Equal(now, c.before):
		return c.leftAlone(errors.New("it has just been changed by something else; run the command again"))
	case c.installs && c.Empty():
		return nil
	case c.installs:
		return c.install()
	}
	return c.uninstall()
}

func (c Change) install() error {
	r := c.receipt
	if !c.In(c.before) {
		r.Created = c.before == nil
	}
	r.Homes, r.After, r.Before, r.Undo = c.Homes, digest(c.after), "", nil
	if original, err := c.original(); err == nil && original != nil {
		r.Before = digest(original)
		r.Undo = udiff.Strings(string(c.after), string(original))
	}
	for _, dir := range []string{filepath.Dir(c.Path), c.records.dir} {
		r.Folders = append(missing(dir), r.Folders...)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return c.byHand(err)
		}
	}
	if err := atomicfile.WritePreserving(c.Path, c.after); err != nil {
		removeEmpty(r.Folders)
		return c.byHand(err)
	}
	c.forgetHearing()
	data, err := json.Marshal(r)
	return errors.Join(err, atomicfile.WritePreserving(c.receiptPath(), data))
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
		return c.byHand(err)
	}
	c.forgetHearing()
	_ = os.Remove(c.receiptPath()) // there may be none
	removeEmpty(c.receipt.Folders)
	return nil
}

func (c Change) byHand(err error) error {
	return c.leftAlone(fmt.Errorf("%w; make the change shown above by hand", err))
}

func (c Change) forgetHearing() {
	for _, home := range c.Homes {
		_ = os.Remove(c.records.path(c.Provider, home, ".heard")) // there may be none
	}
}

// missing lists dir and those of its parents that do not exist, deepest first.
func missing(dir string) (dirs []string) {
	for ; !slices.Contains(dirs, dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, os.ErrNotExist) {
			break
		}
		dirs = append(dirs, dir)
	}
	return dirs
}

func removeEmpty(dirs []string) {
	for _, dir := range dirs {
		_ = os.Remove(dir) // it fails for one that has come into use
	}
}
