package launch

import (
	"context"
	"slices"
	"strings"

	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/cmdline"
	"agentdeck/providers/rules"
)

// check refuses a mode that the CLI lacks or might not keep to, and returns the recipe with its version.
// versions is the rule that says which versions differ, and on which SAFE was proved.
func (r Recipe) check(ctx context.Context, versions *rules.Launch, mode session.Mode, dir string) (Recipe, error) {
	if err := r.checkCommand(); err != nil {
		return r, err
	}
	r, err := r.withVersion(ctx, versions, mode, dir)
	if err != nil {
		return r, err
	}
	if mode == session.Auto {
		if r.rule.ModesOf(r.Version).Auto == nil {
			return r, message.New("no_auto_mode", "{provider} has no AUTO mode", r.Provider)
		}
		return r, nil
	}
	for arg := range strings.FieldsSeq(strings.Join(r.Command, " ")) { // a word may be a shell's script
		flag, _, _ := strings.Cut(strings.Trim(arg, `"';`), "=")
		if slices.Contains(r.rule.Unasked, flag) {
			return r, message.New("command_not_safe", "{starter} would not ask, so it is not SAFE; take {flag} out of its command", r.Starter().Name, flag)
		}
	}
	return r, r.checkProven(versions)
}

func (r Recipe) checkCommand() error {
	if !passesArguments(r.Command) {
		return message.New("command_drops_mode",
			`the command of {starter} would lose the arguments that set its mode; do not end it with --, and if it runs sh -c, put "$@" in the script and one more word after the script`,
			r.Starter().Name)
	}
	return nil
}

// passesArguments reports whether words added to the command reach the CLI as its flags, as far as can be seen.
func passesArguments(command []string) bool {
	for i, word := range command[:max(0, len(command)-2)] {
		if cmdline.IsShell([]string{word}) && cmdline.IsInlineFlag(command[i+1]) {
			script := command[i+2]
			return strings.Contains(script, "$argv") || strings.Contains(script, "$@") && len(command) > i+3 // the first is $0
		}
	}
	return slices.Index(command, "--") != len(command)-1
}
