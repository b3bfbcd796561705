package paths

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestADoorHasOneHolderAndSaysWhenItHasNone(t *testing.T) {
	home := filepath.Join(t.TempDir(), strings.Repeat("long 家 ", 10)+"home")
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	p, err := Find()
	if err != nil {
		t.Fatal(err)
	}
	door := p.Control()
	defer os.RemoveAll(filepath.Dir(door.socket))
	if _, err := door.Dial(t.Context()); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("before any holder, dialling gave %v", err)
	}
	held, err := door.Hold()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := door.Hold(); !errors.Is(err, ErrHeld) {
		t.Errorf("a second holder got %v", err)
	}
	if conn, err := door.Dial(t.Context()); err != nil {
		t.Error(err)
	} else {
		conn.Close()
	}
	held.socket = nil // so that it stays, as in a crash
	held.Release()
	if _, err := door.Dial(t.Context()); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("after its holder, dialling gave %v", err)
	}
}

func TestAHolderGivesWayToOneThatTookItsDeletedLock(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a lock that is held cannot be deleted")
	}
	t.Setenv(stateVariable, "")
	door := Of(t.TempDir()).Control()
	defer os.RemoveAll(filepath.Dir(door.socket))
	first, err := door.Hold()
	if err != nil {
		t.Fatal(err)
	}
	first.unanchor() // as on a system with no anchors
	if err := os.RemoveAll(filepath.Dir(door.lock)); err != nil {
		t.Fatal(err)
	}
	second, err := door.Hold()
	if err != nil {
		t.Fatal(err)
	}
	defer second.Release()
	err = first.Keep(t.Context(), func(error) error {
		t.Fatal("it restores its files over the other's")
		return nil
	})
	if !errors.Is(err, ErrHeld) {
		t.Errorf("the first holder got %v", err)
	}
	first.Release()
	conn, err := door.Dial(t.Context())
	if err != nil {
		t.Fatalf("the first holder took the socket with it: %v", err)
	}
	conn.Close()
}
