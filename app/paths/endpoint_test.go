package paths

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestAnEndpointHasOneHolderAndSaysWhenItHasNone(t *testing.T) {
	home := filepath.Join(t.TempDir(), strings.Repeat("long 家 ", 10)+"home")
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	p, err := Find()
	if err != nil {
		t.Fatal(err)
	}
	endpoint := p.Control()
	defer os.RemoveAll(filepath.Dir(endpoint.socket))
	if _, err := endpoint.Dial(t.Context()); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("before any holder, dialling gave %v", err)
	}
	held, err := endpoint.Listen()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := endpoint.Listen(); !errors.Is(err, ErrInUse) {
		t.Errorf("a second holder got %v", err)
	}
	if conn, err := endpoint.Dial(t.Context()); err != nil {
		t.Error(err)
	} else {
		conn.Close()
	}
	held.socket = nil // so that it stays, as in a crash
	held.Release()
	if _, err := endpoint.Dial(t.Context()); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("after its holder, dialling gave %v", err)
	}
}

func TestAHolderGivesWayToOneThatTookItsDeletedLock(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a lock that is held cannot be deleted")
	}
	t.Setenv(stateVariable, "")
	endpoint := Of(t.TempDir()).Control()
	defer os.RemoveAll(filepath.Dir(endpoint.socket))
	first, err := endpoint.Listen()
	if err != nil {
		t.Fatal(err)
	}
	first.unlockHome() // as on a system that cannot lock the home folder
	if err := os.RemoveAll(filepath.Dir(endpoint.lock)); err != nil {
		t.Fatal(err)
	}
	second, err := endpoint.Listen()
	if err != nil {
		t.Fatal(err)
	}
	defer second.Release()
	err = first.Maintain(t.Context(), func(error) error {
		t.Fatal("it restores its files over the other's")
		return nil
	})
	if !errors.Is(err, ErrInUse) {
		t.Errorf("the first holder got %v", err)
	}
	first.Release()
	conn, err := endpoint.Dial(t.Context())
	if err != nil {
		t.Fatalf("the first holder took the socket with it: %v", err)
	}
	conn.Close()
}
