package mockmodel

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
)

// gate is where a stream or a command waits for the test.
type gate struct {
	reached  atomic.Bool
	released chan struct{}
	release  func()
}

func newGate() *gate {
	g := &gate{released: make(chan struct{})}
	g.release = sync.OnceFunc(func() { close(g.released) })
	return g
}

// pass holds a handler, and aborts it if the CLI hangs up first.
func (g *gate) pass(ctx context.Context) {
	g.reached.Store(true)
	select {
	case <-g.released:
	case <-ctx.Done():
		panic(http.ErrAbortHandler)
	}
}

// command returns a shell command that waits at the gate when run in the folder
// of path. It only reads a named pipe, which every CLI's sandbox allows.
func (g *gate) command(t testing.TB, path string) string {
	pipe := path + ".gate"
	if out, err := exec.Command("mkfifo", pipe).CombinedOutput(); err != nil {
		t.Fatalf("mkfifo: %v: %s", err, out)
	}
	var writer sync.WaitGroup
	writer.Go(func() {
		// Opening blocks until the command has started.
		if file, err := os.OpenFile(pipe, os.O_WRONLY, 0); err == nil {
			g.reached.Store(true)
			<-g.released
			os.Remove(pipe) // a CLI may read the file again for itself, and would wait for ever
			file.Close()
		}
	})
	t.Cleanup(func() {
		g.release()
		// The writer needs a reader, even if the command never ran.
		if file, err := os.OpenFile(pipe, os.O_RDWR, 0); err == nil {
			writer.Wait()
			file.Close()
		}
	})
	return "cat " + filepath.Base(pipe)
}
