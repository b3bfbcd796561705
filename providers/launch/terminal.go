package launch

import (
	"context"
	"maps"
	"slices"
	"strings"

	"agentdeck/core/lazy"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/providers/marker"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
	"agentdeck/providers/rules"
)

// conversationID keeps an id, which comes from a file, from passing for a flag.
var conversationID = lazy.Regexp(`^\w[\w.-]{0,127}$`)

// Opening is one start of a CLI in a terminal.
type Opening struct {
	Mode session.Mode
	// Conversation is the id of a past one to resume, or "".
	Conversation string
	// Dir is the folder to work in, and Files one for what the provider brings.
	Dir, Files string
}

// Ready returns the command line that starts the CLI, and the variables to set over the login shell's.
func (r Recipe) Ready(ctx context.Context, o Opening) (argv []string, env map[string]string, err error) {
	r, err = r.check(ctx, r.rule, o.Mode, o.Dir)
	if err != nil {
		return nil, nil, err
	}
	modes := r.rule.ModesOf(r.Version)
	how := modes.Safe
	if o.Mode == session.Auto {
		how = modes.Auto
	}
	args := how.Args
	switch {
	case o.Conversation == "":
	case r.rule.Resume == nil:
		return nil, nil, message.New("cannot_resume", "{provider} cannot resume", r.Provider)
	case !conversationID().MatchString(o.Conversation):
		return nil, nil, message.New("bad_conversation_id", "{conversation:q} is not the id of a session", o.Conversation)
	default:
		args = slices.Concat(r.rule.Resume, args)
	}
	if err := r.checkSettings(ctx, o); err != nil {
		return nil, nil, err
	}
	if l, ok := r.cli.Provider.(provider.Launcher); ok {
		if err := writeFiles(o.Files, l.LaunchFiles()); err != nil {
			return nil, nil, err
		}
	}
	argv = slices.Clone(r.Command)
	for _, arg := range args {
		argv = append(argv, strings.NewReplacer(rules.IDMark, o.Conversation, rules.FilesMark, o.Files).Replace(arg))
	}
	merged, err := r.mergeJSON(how.JSON, o.Files)
	if err != nil {
		return nil, nil, err
	}
	env = maps.Clone(r.Env)
	maps.Copy(env, how.Env)
	maps.Copy(env, merged)
	env[marker.ProfileVariable] = r.Profile
	env[provider.ResumedVariable] = o.Conversation
	return argv, env, nil
}

// Origin returns the profile that an agent was started with, and the conversation that it was to resume, if any.
func Origin(key session.Key) (profile, resumed string) {
	return marker.Profile(key.PID), proc.Getenv(key.PID, provider.ResumedVariable)
}
