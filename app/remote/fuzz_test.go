package remote

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"agentdeck/app/config"
)

func FuzzWhatSSHPrints(f *testing.F) {
	f.Add("Welcome\r\n", "{}\n")
	f.Add("Permission denied (publickey).", "")
	f.Fuzz(func(t *testing.T, banner, after string) {
		if diagnose(config.Host{Name: "a", SSH: "a"}, banner) == nil {
			t.Error("a failure has no cause")
		}
		rest, err := awaitGreeting(strings.NewReader(fmt.Sprint(banner, "\n", greeting, version, "\n", after)))
		if strings.Contains(banner, greeting) || len(banner) > maxBanner/2 {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := io.ReadAll(rest); string(got) != after {
			t.Errorf("%q follows the greeting, want %q", got, after)
		}
	})
}

func FuzzAddress(f *testing.F) {
	for _, seed := range []string{"8766", "LocalHost:1", "[::1]:2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if a, err := ParseAddress(text); err == nil && (!a.Addr().IsLoopback() || a.Port() == 0) {
			t.Errorf("%q reads as %v", text, a)
		}
	})
}
