//go:build unix

package app

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentdeck/core/deck"
	"agentdeck/providers/providertest"
)

func TestMailGoesFromTheCallerToABoxAndNowhereElse(t *testing.T) {
	u := newUser(t)
	daemon := u.Daemon()
	one := u.StandIn(providertest.Options{})
	u.Sees("claude-1:idle")
	two := u.StandIn(providertest.Options{})
	u.Sees("claude-1:idle claude-2:idle")
	u.told(one.Puppet, `printf 'quagga\033[2J\r\n' | agentdeck mail send claude-2`, "Delivered to claude-2 (1 unread)")
	u.prints("(2 unread)", "mail", "send", "claude-2", "quagga too")
	u.told(one.Puppet, "agentdeck mail send claude-1 x", "is yourself")
	u.told(one.Puppet, "agentdeck mail read claude-2", "only its own box")
	u.Refused("8 KiB", "mail", "send", "claude-2", strings.Repeat("x", 8193))

	u.Run("quit") // so that the ids are stored
	_ = daemon.Wait()
	u.Daemon()
	u.Await("both again", func(s deck.Status) bool { return len(s.Sessions) == 2 })
	u.prints("quagga too", "mail", "read", "claude-2")
	u.Must(filepath.WalkDir(u.StatePath(""), func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "quagga") && !strings.HasPrefix(path, u.StatePath("mail")) {
			t.Errorf("mail is in %s", path)
		}
		return nil
	}))
	u.told(two.Puppet, "agentdeck mail read --keep", "from the agent claude-1")
	u.told(two.Puppet, "agentdeck mail read --limit 1", "\nquagga\ufffd[2J\n>>>END")
	u.told(two.Puppet, "agentdeck mail read --json", `"from":"human","verified_human":true`)
	u.told(two.Puppet, "agentdeck mail read", "No mail.")
	if typed := two.Typed(); typed != "" {
		t.Errorf("mail typed %q", typed)
	}
}

func TestMailIsDeletedOnlyOnceItIsDeliveredWhole(t *testing.T) {
	u := newUser(t)
	u.Daemon()
	agent := u.StandIn(providertest.Options{})
	u.Sees("claude-1:idle")
	for _, letter := range "ab" {
		u.Run("mail", "send", "claude-1", strings.Repeat(string(letter), 6000))
	}
	agent.Run("! agentdeck mail read 1</dev/null 2>/dev/null", "") // it cannot be written to
	// This client stops listening once it is greeted, and keeps the server's input open until that has ended.
	u.Write("deaf", []byte(`mkfifo ~/in ~/out; agentdeck mcp <~/in >~/out 2>/dev/null &
		exec 3>~/in
		echo '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"deaf","version":"1"}}}' >&3
		grep -q agentdeck ~/out || exit
		echo '{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"mail_read","arguments":{}}}' >&3
		wait`))
	agent.Run("sh ~/deaf", "")
	u.told(agent.Puppet, "agentdeck mail read", "aaa\n>>>END")
	u.wants(u.read("told"), "1 more; read again.")

	u.Run("close", "claude-1", "--yes")
	u.Sees("")
	u.wants(u.Run("mail", "read"), "to claude-1, which ended without reading it", "bbb")
	u.prints("No mail.", "mail", "read")
}
