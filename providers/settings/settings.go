// Package settings puts AgentDeck's command into a CLI's JSON settings and takes
// it out again, and leaves every other byte as it is. It does no I/O.
package settings

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"
)

// AddHooks makes c the last hook of each event. One that is there already keeps its place.
func AddHooks(data []byte, c Command, events []string) ([]byte, error) {
	d, err := parse(data)
	if err != nil {
		return nil, err
	}
	if c.Flat && member(&d.root, "version") == nil {
		d.add(&d.root, 0, "version", literal("1"))
	}
	hooks, err := d.ensure(&d.root, 0, "hooks", new(hujson.Object))
	if err != nil {
		return nil, err
	}
	for _, event := range events {
		groups, err := d.ensure(hooks, 1, event, new(hujson.Array))
		if err != nil {
			return nil, err
		}
		d.addHook(groups, c)
	}
	return d.bytes(), nil
}

// addHook puts c into one event's list, or brings it up to date there.
func (d *document) addHook(groups *hujson.Value, c Command) {
	found := false
	for _, group := range children(groups) {
		for _, hook := range append(children(member(group, "hooks")), group) {
			if c.is(hook) {
				found = true
				setCommand(hook, c.standalone())
			}
		}
	}
	switch {
	case found:
	case c.Flat:
		d.add(groups, 2, "", literal(c.entry()))
	default:
		d.add(groups, 2, "", literal(`{"hooks": [`+c.entry()+`]}`))
	}
}

// RemoveHooks takes c from every event, with whatever held nothing else.
func RemoveHooks(data []byte, c Command) ([]byte, error) {
	d, err := parse(data)
	if err != nil {
		return nil, err
	}
	emptied := func(container *hujson.Value, unwanted func(*hujson.Value) bool) bool {
		return drop(container, unwanted) && isEmpty(container)
	}
	group := func(v *hujson.Value) bool { return c.is(v) || emptied(member(v, "hooks"), c.is) }
	event := func(v *hujson.Value) bool { return emptied(v, group) }
	hooks := member(&d.root, "hooks")
	drop(&d.root, func(v *hujson.Value) bool { return v == hooks && emptied(v, event) })
	if c.Flat && len(children(&d.root)) == 1 { // a version alone says nothing
		version := member(&d.root, "version")
		drop(&d.root, func(v *hujson.Value) bool { return v == version })
	}
	return d.bytes(), nil
}

// ChainStatusLine has the status line feed c, and then any command that it had.
func ChainStatusLine(data []byte, c Command) ([]byte, error) {
	d, err := parse(data)
	if err != nil {
		return nil, err
	}
	line := member(&d.root, "statusLine")
	if line == nil {
		d.add(&d.root, 0, "statusLine", literal(c.entry()))
		return d.bytes(), nil
	}
	command := text(member(line, "command"))
	if command == "" {
		return nil, errors.New(`its "statusLine" has no command to chain`)
	}
	theirs, ok := c.unchain(command)
	switch {
	case !ok: // the user has built on ours
	case theirs == "":
		setCommand(line, c.standalone())
	default:
		setCommand(line, c.chain(theirs))
	}
	return d.bytes(), nil
}

// UnchainStatusLine gives the status line back to the command that it had, or removes it.
func UnchainStatusLine(data []byte, c Command) ([]byte, error) {
	d, err := parse(data)
	if err != nil {
		return nil, err
	}
	line := member(&d.root, "statusLine")
	if !c.is(line) {
		return data, nil
	}
	theirs, ok := c.unchain(text(member(line, "command")))
	switch {
	case !ok:
		return nil, fmt.Errorf(`its "statusLine" command was rewritten; take %q out of it by hand`, c.arguments())
	case theirs == "":
		drop(&d.root, func(v *hujson.Value) bool { return v == line })
	default:
		setCommand(line, theirs)
	}
	return d.bytes(), nil
}

// Runs reports whether the settings run c as a hook or as the status line.
func Runs(data []byte, c Command) bool {
	d, err := parse(data)
	return err == nil && slices.ContainsFunc(slices.Collect(d.root.All()), c.is)
}

// Blank reports whether the settings hold nothing, not even a comment.
func Blank(data []byte) bool {
	d, err := parse(data)
	return err == nil && d.root.IsStandard() && isEmpty(&d.root)
}

// ensure returns an object's member, which it adds as empty if it is missing.
func (d *document) ensure(object *hujson.Value, depth int, name string, empty hujson.ValueTrimmed) (*hujson.Value, error) {
	v := member(object, name)
	switch {
	case v == nil:
		return d.add(object, depth, name, empty), nil
	case v.Value.Kind() != empty.Kind():
		return nil, fmt.Errorf("its %q should start with %c", name, empty.Kind())
	}
	return v, nil
}

func setCommand(hook *hujson.Value, command string) {
	v := member(hook, "command")
	if text(v) != command {
		v.Value = quoted(command)
	}
}

func literal(valid string) hujson.ValueTrimmed {
	v, _ := hujson.Parse([]byte(valid))
	return v.Value
}
