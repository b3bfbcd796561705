package tmux

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAServerThatTakesNoMoreCallersIsStillThere(t *testing.T) {
	dir, err := os.MkdirTemp("/tmp", "full") //nolint:usetesting // t.TempDir is too long for a socket's path
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	s := Server{Socket: filepath.Join(dir, "socket")}
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err = errors.Join(err, syscall.Bind(fd, &syscall.SockaddrUnix{Name: s.Socket}), syscall.Listen(fd, 1)); err != nil {
		t.Fatal(err)
	}
	defer syscall.Close(fd)
	for try := range 5 {
		if !s.Listening() {
			t.Fatalf("try %d takes it for dead", try)
		}
	}
}
