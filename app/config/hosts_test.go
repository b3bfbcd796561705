package config

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"agentdeck/core/protocol"
	"agentdeck/providers/catalog"
)

func TestADestinationCarriesNoOptions(t *testing.T) {
	for destination, good := range map[string]bool{
		"build": true, "me@10.0.0.7": true, "ssh://me@[::1]:2222": true, "ann@corp.example@gate": true, "服务器": true,
		"-oProxyCommand=x": false, "build -p 22": false, "me@-v": false, "ssh://-v": false, "a;b": false, "$(x)": false, "a\n": false,
	} {
		if _, err := load(t, fmt.Sprintf("[[hosts]]\nname = 'a'\nssh = %q", destination)); (err == nil) != good {
			t.Errorf("%q: %v", destination, err)
		}
	}
}

func TestABadHostOrPushIsNamedWithoutItsSecrets(t *testing.T) {
	const host, push = "[[hosts]]\nname = 'a'\n", "[push.p]\n"
	for doc, want := range map[string]string{
		host:                                   "hosts.a: set either ssh or wsl",
		host + "wsl = '--shutdown'":            "not the name of a distribution",
		host + "ssh = 'a'\ncommand = '-v'":     "starts with a program",
		host + "ssh = 'a'\ntimeout = '30'":     "not a length of time",
		host + "ssh = 'a'\n" + host:            "two hosts are named",
		"[[hosts]]\nname = 'local'\nssh = 'a'": "cannot be a host's name",

		push + "token = 'SECRET'":                                        "one of ntfy, webhook and command",
		push + "ntfy = 'ntfy.sh/SECRET'":                                 "starts with https://",
		push + "webhook = 'https://a b/SECRET'":                          "starts with https://",
		push + "ntfy = 'https://ntfy.sh/SECRET!'":                        "must end with a topic",
		push + "ntfy = 'https://a/b'\ntoken = 'SECRET'\ntoken_env = 'T'": "only one of",
		push + "command = ['x']\nevents = ['running']":                   `"running" is not`,
		push + "command = ['x']\ndelay = 'soon'":                         "not a length of time",
		push + "token = SECRET":                                          "config.toml:2",
	} {
		if _, err := load(t, doc); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q:\n got %v\nwant %s", doc, err, want)
		}
	}
}

func TestHostsAndPushWaitForApprovalAndShowNoSecret(t *testing.T) {
	narrow := func(doc string, approved Approved) (Settings, []protocol.ConfigChange) {
		c, err := load(t, doc)
		if err != nil {
			t.Fatal(err)
		}
		s, _, waiting := Settings{Config: c, Catalog: catalog.Builtin()}.Restrict(approved, time.Now())
		return s, waiting
	}
	const doc = "[[hosts]]\nname = 'a'\nssh = 'old'\ntimeout = '9s'\n[push.p]\nntfy = 'https://me:SECRET@ntfy.example/SECRET1'\ntoken = 'SECRET2'\ndelay = '9s'"
	s, waiting := narrow(doc, nil)
	if shown := fmt.Sprint(waiting); len(s.Hosts)+len(s.Push) > 0 || len(waiting) != 2 || strings.Contains(shown, "SECRET") || !strings.Contains(shown, "ntfy.example") {
		t.Fatalf("unapproved: %v and %v are in force, and %s waits", s.Hosts, s.Push, shown)
	}
	approved := Approved{}.With(waiting)
	if s, waiting = narrow(strings.ReplaceAll(doc, "9s", "5s"), approved); waiting != nil || s.Hosts[0].Timeout != "5s" || s.Push["p"].Delay != "5s" {
		t.Errorf("new times: %v and %v are in force, and %v waits", s.Hosts, s.Push, waiting)
	}
	if s, waiting = narrow(strings.NewReplacer("old", "new", "SECRET1", "other").Replace(doc), approved); len(waiting) != 2 || s.Hosts[0].SSH != "old" || len(s.Push) > 0 {
		t.Errorf("new addresses: %v and %v are in force, and %v waits", s.Hosts, s.Push, waiting)
	}
}
