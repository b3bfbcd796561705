package server

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net"
	"net/netip"
	"os"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/providers/atomicfile"
)

const maxBridgeLine = 64 << 10

// NewBridge returns the server for other programs: it shows the deck and presses its buttons, for whoever has the token.
func NewBridge(token string, d Deck) *Server {
	s := New(bridgePolicy(token), d)
	s.maxLine = maxBridgeLine
	s.dropsStrangers = true
	return s
}

func bridgePolicy(token string) Policy {
	return func(ctx context.Context, req protocol.Request) (context.Context, error) {
		if token == "" || subtle.ConstantTimeCompare([]byte(req.Token), []byte(token)) != 1 {
			return ctx, protocol.ErrToken
		}
		switch req.Op {
		case protocol.OpStatus, protocol.OpPress, protocol.OpButtonDown, protocol.OpButtonUp:
			return ctx, nil
		}
		return ctx, message.New("not_on_bridge", "the Bridge has no operation {op:q}; use status, press, button_down or button_up", req.Op)
	}
}

// BridgeFile is what bridge.json holds.
type BridgeFile struct {
	Address string `json:"address"`
	Token   string `json:"token"`
	// Expires is set once the file has been deleted, which is how the person asks for a new token at the next start.
	Expires bool `json:"expires,omitempty"`
}

// OpenBridge listens on loopback, on port or else a free one, and writes the
// address and token to path. A token already there is kept.
func OpenBridge(path string, port uint16) (net.Listener, BridgeFile, error) {
	loopback := netip.AddrFrom4([4]byte{127, 0, 0, 1})
	listener, err := net.Listen("tcp", netip.AddrPortFrom(loopback, port).String())
	if err != nil {
		listener, err = net.Listen("tcp", netip.AddrPortFrom(loopback, 0).String())
	}
	if err != nil {
		return nil, BridgeFile{}, cannotOpenBridge(err)
	}
	file := BridgeFile{Address: listener.Addr().String(), Token: keptOrNewToken(path)}
	if err := atomicfile.WriteJSON(path, file); err != nil {
		_ = listener.Close()
		return nil, BridgeFile{}, cannotOpenBridge(err)
	}
	return listener, file, nil
}

func keptOrNewToken(path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		return rand.Text()
	}
	var file BridgeFile
	err = json.Unmarshal(data, &file)
	if err != nil || file.Token == "" || file.Expires {
		return rand.Text()
	}
	return file.Token
}

// Restore writes the file to path again if it is missing, and reports whether it was.
func (f BridgeFile) Restore(path string) (bool, error) {
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		return false, nil
	}
	f.Expires = true
	return true, atomicfile.WriteJSON(path, f)
}

func cannotOpenBridge(cause error) error {
	return message.New("bridge_not_opened", "cannot open the Bridge: {cause}", cause)
}
