package config

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/protocol/local"
	"agentdeck/core/tomldoc"
	"agentdeck/providers/atomicfile"
)

// Edit makes one change to the file, and keeps the rest as it is. A missing file starts as the example.
// It writes nothing unless both the old config and the new one are right.
func (f File) Edit(e local.Edit, checkProvider func(string) error) error {
	data, err := os.ReadFile(f.Path)
	if errors.Is(err, os.ErrNotExist) {
		data, err = example, os.MkdirAll(filepath.Dir(f.Path), 0o700)
	}
	if err != nil {
		return err
	}
	old := Default()
	if err := tomldoc.Decode(f.Path, data, &old); err != nil {
		return err
	}
	edited, err := old.edit(data, e)
	if errors.Is(err, tomldoc.ErrLayout) {
		return message.New("config_edit_by_hand", "{path} is laid out in a way that cannot be changed from here; open it, and make the change there", f.Path)
	}
	if err != nil {
		return err
	}
	next := Default()
	if err := tomldoc.Decode(f.Path, edited, &next); err != nil {
		return err
	}
	if key, err := next.check(checkProvider); err != nil {
		return message.New("bad_preference", "{key}: {cause}", key, err)
	}
	if err := atomicfile.WritePreserving(f.Path, edited); err != nil {
		return message.New("file_left_alone", "{path} was not changed: {cause}", f.Path, err)
	}
	return nil
}

// edit changes data, which is what c was read from.
func (c Config) edit(data []byte, e local.Edit) ([]byte, error) {
	switch {
	case e.AddPush != nil:
		return c.addPush(data, *e.AddPush)
	case e.AddHost != nil:
		h := e.AddHost
		return tomldoc.AddElement(data, "hosts", tomldoc.Field{Key: "name", Value: h.Name}, tomldoc.Field{Key: h.Kind, Value: h.Address})
	case e.RemovePush != "":
		if _, listed := c.Push[e.RemovePush]; !listed {
			return data, nil
		}
		return tomldoc.RemoveTable(data, "push", e.RemovePush)
	case e.RemoveHost != "":
		i := slices.IndexFunc(c.Hosts, func(h Host) bool { return h.Name == e.RemoveHost })
		if i < 0 {
			return data, nil
		}
		return tomldoc.RemoveElement(data, "hosts", i)
	case e.Reject != nil:
		return reject(data, e.Reject)
	case e.Switch != nil:
		return tomldoc.Set(data, e.Key, *e.Switch)
	}
	return tomldoc.Set(data, e.Key, e.Text)
}

func (c Config) addPush(data []byte, t local.Target) ([]byte, error) {
	if _, taken := c.Push[t.Name]; taken {
		return nil, message.New("config_push_twice", "there is a push target {name:q} already", t.Name)
	}
	if err := checkPushName(t.Name); err != nil {
		return nil, err
	}
	fields := []tomldoc.Field{{Key: t.Kind, Value: t.Address}}
	if t.Token != "" {
		fields = append(fields, tomldoc.Field{Key: "token", Value: t.Token})
	}
	return tomldoc.AddTable(data, "push", t.Name, fields...)
}

// Shown returns what the window may show of the config.
func (c Config) Shown() local.Config {
	shown := local.Config{
		AllowAuto: c.AllowAuto, InboxAnswers: c.Inbox.Answers, Motion: c.Deck.Motion, Bridge: c.Bridge.Enabled, FlipBoard: c.Device.Flip,
		Continue: c.Deck.Continue.Text, KeepHistory: c.History.Keep.Duration, BoardController: strings.ToLower(c.Device.Controller),
	}
	for _, name := range slices.Sorted(maps.Keys(c.Push)) {
		t := local.Target{Name: name, Kind: "command"}
		switch p := c.Push[name]; {
		case p.Ntfy != "":
			t.Kind = "ntfy"
			t.Address = hideAddress(p.Ntfy)
		case p.Webhook != "":
			t.Kind = "webhook"
			t.Address = hideAddress(p.Webhook)
		}
		shown.Push = append(shown.Push, t)
	}
	for _, h := range c.Hosts {
		t := local.Target{Name: h.Name, Kind: "ssh", Address: h.SSH}
		if h.WSL != "" {
			t.Kind = "wsl"
			t.Address = h.WSL
		}
		shown.Hosts = append(shown.Hosts, t)
	}
	return shown
}
