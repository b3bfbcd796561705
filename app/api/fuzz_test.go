package api

import (
	"bytes"
	"io"
	"net"
	"slices"
	"testing"
)

func FuzzTheBridgeAdmitsNothingWithoutItsToken(f *testing.F) {
	f.Add([]byte(`{"token":"s3cret","op":"press","button":1}`))
	f.Add([]byte(`{"token":"s3cret","op":"do","params":{}}`))
	conn, _ := net.Pipe()
	f.Fuzz(func(t *testing.T, line []byte) {
		req, err := Server{Token: "s3cret"}.admit(line, conn)
		if err == nil && (req.Token != "s3cret" || !slices.Contains([]Op{"status", "press", "button_down", "button_up"}, req.Op)) {
			t.Errorf("admitted %+v", req)
		}
	})
}

// recording is a server that says what it holds, and hears nothing.
type recording struct{ io.Reader }

func (recording) Write(p []byte) (int, error) { return len(p), nil }
func (recording) Close() error                { return nil }

func FuzzAFollowerEndsWithAnError(f *testing.F) {
	f.Add([]byte(`{"id":1,"ok":true,"status":{"sessions":[null]},"frame":"AA=="}` + "\n" + `{"quit":true}` + "\n"))
	f.Fuzz(func(t *testing.T, answers []byte) {
		if NewFarClient(recording{bytes.NewReader(answers)}, "").AwaitEnd(t.Context(), func() {}) == nil {
			t.Error("the connection ended in silence")
		}
	})
}
