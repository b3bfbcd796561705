// Package workspace starts agents, new or resumed, and keeps the tmux session that they start in.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"agentdeck/app/config"
	"agentdeck/app/fan/git"
	"agentdeck/app/paths"
	"agentdeck/app/store"
	"agentdeck/core/coordinator"
	"agentdeck/core/message"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/launch"
	"agentdeck/providers/marker"
)

// Launcher carries out New and Resume. Its fields must be set before it is used.
type Launcher struct {
	Paths paths.Paths
	Store *store.Store
	Deck  *coordinator.Coordinator
	// Settings returns those in force.
	Settings func() *config.Settings

	watching   sync.WaitGroup // on agents that are slow to start
	stopped    atomic.Bool
	recount    wake.Signal // asks for the lost sessions to be counted again
	saveFailed wake.Signal

	mu      sync.Mutex // guards the rest
	windows []openWindow
	runs    []store.Visit // newest first; replaced, never changed
}

// Before returns act, but for the intents that start agents or ask what could be started.
func (l *Launcher) Before(act coordinator.Actor) coordinator.Actor {
	return func(ctx context.Context, in session.Intent, s *session.Session) (r session.Result, err error) {
		switch in.Op {
		case session.OpChoices:
			r.Choices = l.inventory(ctx).choices(ctx)
		case session.OpHistory:
			r.Choices, err = l.history(ctx, in.Launch.Starter)
		case session.OpNew, session.OpResume:
			return l.launch(ctx, in)
		case session.OpReopen:
			return l.reopen(ctx, in.Launch.Limit)
		case session.OpDismissLost:
			return l.forgetLost(), nil
		default:
			return act(ctx, in, s)
		}
		r.Choices.Auto = l.Settings().AllowAuto
		return r, err
	}
}

func (l *Launcher) history(ctx context.Context, starter string) (c session.Choices, err error) {
	if starter == "" {
		return session.Choices{Past: l.lost(ctx, store.Lost, store.Missed)}, nil
	}
	c.Past, err = l.inventory(ctx).resumable(ctx, starter)
	return c, err
}

func (l *Launcher) launch(ctx context.Context, in session.Intent) (session.Result, error) {
	command, err := l.prepare(ctx, in)
	if err != nil {
		return session.Result{}, err
	}
	return l.start(ctx, command)
}

// CheckLaunch returns the provider that a new launch would start, or why it would be refused.
func (l *Launcher) CheckLaunch(ctx context.Context, want session.Launch) (provider string, _ error) {
	command, err := l.prepare(ctx, session.Intent{Op: session.OpNew, Launch: want})
	return command.provider, err
}

// prepare returns the command that a launch runs. It checks all that can be checked before a window is opened.
func (l *Launcher) prepare(ctx context.Context, in session.Intent) (command agentCommand, err error) {
	want := in.Launch
	if err := CheckMode(want, l.Settings().AllowAuto); err != nil {
		return command, err
	}
	inv := l.inventory(ctx)
	var past session.Past
	if in.Op == session.OpResume {
		past, err = inv.find(ctx, want)
		if err != nil {
			return command, err
		}
	}
	r, err := inv.recipeFor(want.Starter, past)
	if err != nil {
		return command, err
	}
	command.provider = r.Provider
	command.profile = r.Profile
	command.mode = cmp.Or(want.Mode, session.Safe)
	command.name = r.Starter().Name
	command.dir = cmp.Or(want.Dir, past.Dir)
	if err := CheckFolder(command.dir); err != nil {
		return command, err
	}
	if inv.loginAnswered && !installed(r) {
		return command, notInstalled(r.Command[0])
	}
	for _, name := range git.Redirections() { // left in tmux's environment, they would lead the agent out of its folder
		if _, set := r.Env[name]; !set {
			r.Env[name] = "" // which unsets it
		}
	}
	r.Env[marker.LaunchedVariable] = "1"
	command.argv, command.env, err = r.Ready(ctx, launch.Opening{Mode: want.Mode, Conversation: past.ID, Dir: command.dir, Files: l.Paths.Launch()})
	if err != nil {
		return command, err
	}
	if want.Limit != nil {
		command.env[session.LimitVariable] = want.Limit.String()
	}
	return command, nil
}

// CheckMode refuses an unknown mode, and AUTO unless it is allowed and confirmed.
func CheckMode(want session.Launch, allowAuto bool) error {
	switch {
	case want.Mode == "" || want.Mode == session.Safe:
		return nil
	case want.Mode != session.Auto:
		return message.New("unknown_mode", "there is no mode {mode:q}; use safe or auto", want.Mode)
	case !allowAuto:
		return session.ErrAutoOff
	case !want.Confirmed:
		return message.New("auto_unconfirmed", "AUTO was not confirmed")
	}
	return nil
}

// CheckFolder refuses a folder that no agent could work in.
func CheckFolder(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case !filepath.IsAbs(dir):
		return message.New("folder_not_absolute", "the folder {folder:q} is not a whole path", dir)
	case errors.Is(err, os.ErrNotExist):
		return message.New("no_such_folder", "no such folder: {folder}", dir)
	case err != nil:
		return err
	case !info.IsDir():
		return message.New("not_a_folder", "not a folder: {folder}", dir)
	}
	return nil
}

func notInstalled(program string) error {
	return message.New("program_not_on_login_path", "{program} is not installed, or not on your login shell's PATH", program)
}

func installed(r launch.Recipe) bool {
	_, err := r.Program("")
	return err == nil
}

// Variables returns an environment by name, given as NAME=value. It always has a HOME.
func Variables(environ []string) map[string]string {
	home, _ := os.UserHomeDir() // Windows has no HOME
	all := map[string]string{"HOME": home}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if runtime.GOOS == "windows" { // where Path is PATH
			name = strings.ToUpper(name)
		}
		if name != "" {
			all[name] = value
		}
	}
	return all
}
