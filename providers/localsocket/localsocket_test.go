package localsocket

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"agentdeck/core/testwait"
	"agentdeck/providers/proc"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func listen(t *testing.T) (path string, listener net.Listener) {
	dir := must(os.MkdirTemp("", "socket")) //nolint:usetesting // t.TempDir is too long for a socket's path
	path = filepath.Join(dir, "s")
	listener = must(Listen(path))
	t.Cleanup(func() {
		listener.Close()
		os.RemoveAll(dir)
	})
	return path, listener
}

func TestManyCallersAtOnceEachGetTheirOwnBytesBack(t *testing.T) {
	path, listener := listen(t)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				_, _ = io.Copy(conn, conn)
			}()
		}
	}()
	var callers sync.WaitGroup
	for i := range 8 {
		callers.Go(func() {
			conn := must(Dial(t.Context(), path))
			defer conn.Close()
			sent := bytes.Repeat([]byte{byte(i)}, 300<<10)
			go func() { _, _ = conn.Write(sent) }()
			got := make([]byte, len(sent))
			if _, err := io.ReadFull(conn, got); err != nil || !bytes.Equal(got, sent) {
				t.Errorf("caller %d got other bytes: %v", i, err)
			}
		})
	}
	callers.Wait()
}

func TestAConnectionHasAPeerADeadlineAndAnEnd(t *testing.T) {
	path, listener := listen(t)
	client := must(Dial(t.Context(), path))
	server := must(listener.Accept())
	defer server.Close()
	if peer := proc.Peer(server); peer != os.Getpid() || !Is(server) {
		t.Errorf("the peer is %d", peer)
	}
	_ = server.SetReadDeadline(time.Now().Add(time.Millisecond))
	if _, err := server.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("past its deadline, a read gave %v", err)
	}
	_ = server.SetReadDeadline(time.Time{})
	must(server.Write(nil))
	must(client.Write([]byte("last")))
	client.Close()
	if got, err := io.ReadAll(server); string(got) != "last" || err != nil {
		t.Errorf("read %q: %v", got, err)
	}
	testwait.Until(t, "an empty write to fail", func() bool {
		_, err := server.Write(nil)
		return err != nil
	})
}

func TestAClosedListenerIsNotThere(t *testing.T) {
	path, listener := listen(t)
	listener.Close()
	if _, err := listener.Accept(); !errors.Is(err, net.ErrClosed) {
		t.Errorf("accepting gave %v", err)
	}
	if _, err := Dial(t.Context(), path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("dialling gave %v", err)
	}
}
