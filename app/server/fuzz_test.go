package server

import (
	"slices"
	"testing"

	"agentdeck/core/protocol"
)

func FuzzTheBridgeAdmitsNothingWithoutItsToken(f *testing.F) {
	f.Add([]byte(`{"token":"s3cret","op":"press","button":1}`))
	f.Add([]byte(`{"token":"s3cret","op":"do","params":{}}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		req, err := decodeRequest(line)
		if err == nil {
			_, err = bridgePolicy("s3cret")(t.Context(), req)
		}
		if err == nil && (req.Token != "s3cret" || !slices.Contains([]protocol.Op{"status", "press", "button_down", "button_up"}, req.Op)) {
			t.Errorf("admitted %+v", req)
		}
	})
}
