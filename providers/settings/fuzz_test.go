package settings

import (
	"bytes"
	"testing"
)

func FuzzSettingsStayValidAndLoseNothing(f *testing.F) {
	f.Add([]byte("\ufeff{\r\n\t// mine\r\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{\"command\": \"a\"}]}, /* b */],},\r\n}"))
	f.Add([]byte(`{"statusLine": {"command": "a # b"} // c` + "\n}"))
	c := Command{Program: "/it's/agentdeck", Provider: "some"}
	type edit func([]byte, Command) ([]byte, error)
	addHooks := func(data []byte, c Command) ([]byte, error) { return AddHooks(data, c, []string{"Stop", "Start"}) }
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, pair := range [][2]edit{{addHooks, RemoveHooks}, {ChainStatusLine, UnchainStatusLine}} {
			added, err := pair[0](data, c)
			if err != nil || bytes.Contains(data, []byte("report")) {
				continue
			}
			if again, err := pair[0](added, c); err != nil || !bytes.Equal(again, added) || !Runs(added, c) {
				t.Fatalf("%q, and a second time %q (%v)", added, again, err)
			}
			removed, err := pair[1](added, c)
			if err == nil {
				_, err = parse(removed)
			}
			if err != nil || Runs(removed, c) || bytes.Count(removed, []byte("/*")) < bytes.Count(data, []byte("/*")) {
				t.Fatalf("%q became %q (%v)", data, removed, err)
			}
		}
	})
}
