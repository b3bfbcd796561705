package client

import (
	"bytes"
	"io"
	"testing"
)

// recording is a server that says what it holds, and hears nothing.
type recording struct{ io.Reader }

func (recording) Write(p []byte) (int, error) { return len(p), nil }
func (recording) Close() error                { return nil }

func FuzzAFollowerEndsWithAnError(f *testing.F) {
	f.Add([]byte(`{"id":1,"ok":true,"status":{"sessions":[null]},"frame":"AA=="}` + "\n" + `{"quit":true}` + "\n"))
	f.Fuzz(func(t *testing.T, answers []byte) {
		if NewRemoteConn(recording{bytes.NewReader(answers)}, "").AwaitEnd(t.Context(), func() {}) == nil {
			t.Error("the connection ended in silence")
		}
	})
}
