package x11

import (
	"net"
	"path/filepath"
	"strings"
	"testing"
)

func TestAServerThatNeverAnswersIsGivenUpOn(t *testing.T) {
	display := filepath.Join(t.TempDir(), "x:0")
	listener, err := net.Listen("unix", display)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if _, err := Open(display); err == nil || !strings.Contains(err.Error(), "does not answer") {
		t.Errorf("got %v", err)
	}
}
