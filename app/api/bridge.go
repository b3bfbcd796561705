package api

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"

	"agentdeck/providers/atomicfile"
)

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
	l, err := net.Listen("tcp", netip.AddrPortFrom(loopback, port).String())
	if err != nil {
		l, err = net.Listen("tcp", netip.AddrPortFrom(loopback, 0).String())
	}
	if err != nil {
		return nil, BridgeFile{}, fmt.Errorf("cannot open the Bridge: %w", err)
	}
	var file BridgeFile
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &file) != nil || file.Token == "" || file.Expires {
		file = BridgeFile{Token: rand.Text()}
	}
	file.Address = l.Addr().String()
	if err := atomicfile.WriteJSON(path, file); err != nil {
		return nil, BridgeFile{}, errors.Join(fmt.Errorf("cannot open the Bridge: %w", err), l.Close())
	}
	return l, file, nil
}

// Restore writes the file to path again if it is missing, and reports whether it was.
func (f BridgeFile) Restore(path string) (bool, error) {
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		return false, nil
	}
	f.Expires = true
	return true, atomicfile.WriteJSON(path, f)
}
