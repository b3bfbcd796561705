//go:build !portable

package ttywatch

import (
	"testing"

	"github.com/creack/pty"
)

func TestTheKernelTellsKeysFromOutput(t *testing.T) {
	keyboard, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer keyboard.Close()
	defer terminal.Close()
	k := openKernel()
	defer k.close()
	watch := k.watch(terminal.Name(), true)

	if _, err := terminal.WriteString("Allow?"); err != nil {
		t.Fatal(err)
	}
	if got := k.drain()[watch]; got != (activity{wrote: true}) {
		t.Errorf("output gave %+v", got)
	}
	if _, err := keyboard.WriteString("y\n"); err != nil {
		t.Fatal(err)
	}
	if _, err := terminal.Read(make([]byte, 8)); err != nil {
		t.Fatal(err)
	}
	if got := k.drain()[watch]; got != (activity{input: true}) {
		t.Errorf("a key gave %+v", got)
	}
}
