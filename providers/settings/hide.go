package settings

import (
	"bytes"
	"strings"

	"github.com/tailscale/hujson"

	"agentdeck/core/lazy"
)

// Hidden stands for the user's own text, any of which can be a secret.
const Hidden = "…"

var (
	comment = lazy.Regexp(`//[^\r\n]*|/\*(?s:.*?)\*/`)
	// settingName is a member's name that is no address, command or token.
	settingName = lazy.Regexp(`^\$?[A-Za-z_.]*$`)
)

// Hide returns the settings with [Hidden] for each value and comment but those of our commands.
// Their shape stays, so that two versions can be compared. Of a file that does not parse, nothing is left.
func Hide(data []byte, commands ...Command) []byte {
	d, err := parse(data)
	if err != nil || len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	ours := map[*hujson.Value]string{}
	for v := range d.root.All() {
		for _, c := range commands {
			if !c.is(v) {
				continue
			}
			ours[member(v, "command")] = c.hideTheirs(text(member(v, "command")))
			ours[member(v, "type")] = "command"
			ours[member(v, "name")] = c.Name
			ours[member(v, "timeout")] = ""
		}
	}
	hide(&d.root, ours)
	return d.bytes()
}

// hideTheirs returns a command that runs c, without the user's part.
func (c Command) hideTheirs(command string) string {
	theirs, ok := c.unchain(command)
	switch {
	case command == c.standalone(), ok && theirs == "":
		return command
	case !ok:
		return Hidden + " " + c.arguments() + " " + Hidden
	}
	end := strings.LastIndexByte(command, '\n') // which starts the end of either shell's chain
	return command[:end-len(theirs)] + Hidden + command[end:]
}

// hide hides all in v. ours has the text that is shown in place of some of its values.
func hide(v *hujson.Value, ours map[*hujson.Value]string) {
	hideComments(&v.BeforeExtra, &v.AfterExtra)
	switch value := v.Value.(type) {
	case *hujson.Object:
		hideComments(&value.AfterExtra)
		for i := range value.Members {
			name := &value.Members[i].Name
			hideComments(&name.BeforeExtra, &name.AfterExtra)
			if !settingName().MatchString(text(name)) {
				name.Value = quoted(Hidden)
			}
		}
	case *hujson.Array:
		hideComments(&value.AfterExtra)
	case hujson.Literal:
		shown, isOurs := ours[v]
		if shown != "" {
			v.Value = quoted(shown)
		} else if value.Kind() == '"' || value.Kind() == '0' && !isOurs {
			v.Value = quoted(Hidden)
		}
	}
	for _, child := range children(v) {
		hide(child, ours)
	}
}

func hideComments(spaces ...*hujson.Extra) {
	for _, extra := range spaces {
		if len(*extra) > 0 { // an empty one that is not nil stands for a trailing comma
			*extra = comment().ReplaceAllLiteral(*extra, []byte("/* "+Hidden+" */"))
		}
	}
}
