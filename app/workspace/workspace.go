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
	"agentdeck/providers/terminal"
)

// Launcher carries out New and Resume. It is safe for concurrent use.
type Launcher struct {
	paths     paths.Paths
	store     *store.Store
	deck      *coordinator.Coordinator
	settings  func() *config.Settings
	terminals terminal.Kinds

	watching   sync.WaitGroup // on agents that are slow to start
	stopped    atomic.Bool
	recount    wake.Signal // asks for the lost sessions to be counted again
	saveFailed wake.Signal

	mu        sync.Mutex // guards the rest
	windows   []openWindow
	lastLines map[string]*lastLines // by starter
	runs      []store.Run           // newest first; replaced, never changed
}

// NewLauncher returns a launcher that knows what the last run left. settings returns those in force.
func NewLauncher(
	p paths.Paths, s *store.Store, deck *coordinator.Coordinator, settings func() *config.Settings, terminals terminal.Kinds,
) (*Launcher, error) {
	l := &Launcher{
		paths: p, store: s, deck: deck, settings: settings, terminals: terminals,
		recount: wake.NewSignal(), saveFailed: wake.NewSignal(), lastLines: map[string]*lastLines{},
	}
	if err := l.load(); err != nil {
		return nil, err
	}
	return l, nil
}

// Choices lists what can be started, and where.
func (l *Launcher) Choices(ctx context.Context) session.Choices {
	choices := l.inventory(ctx).choices(ctx)
	choices.Auto = l.settings().AllowAuto
	return choices
}

// Past lists a starter's conversations that can be resumed, or with no starter, those that died unseen.
func (l *Launcher) Past(ctx context.Context, starter string) (session.Choices, error) {
	auto := l.settings().AllowAuto
	if starter == "" {
		return session.Choices{Past: l.lost(ctx, store.Lost, store.Missed), Auto: auto}, nil
	}
	past, err := l.inventory(ctx).resumable(ctx, starter)
	return session.Choices{Past: past, Auto: auto}, err
}

// Launch carries out a New or a Resume.
func (l *Launcher) Launch(ctx context.Context, in session.Intent) (session.Result, error) {
	command, err := l.prepare(ctx, in)
	if err != nil {
		return session.Result{}, err
	}
	agent, _, err := l.start(ctx, command, answerWithin)
	if err != nil {
		return session.Result{}, err
	}
	if agent == nil {
		return session.Result{Message: message.New("started_unlisted", "Started {starter}", command.name)}, nil
	}
	return session.Result{Session: agent.ID, Message: message.New("started", "Started")}, nil
}

// CheckLaunch returns the provider that a new launch would start, or why it would be refused.
func (l *Launcher) CheckLaunch(ctx context.Context, want session.Launch) (provider string, _ error) {
	command, err := l.prepare(ctx, session.Intent{Op: session.OpNew, Launch: want})
	return command.provider, err
}

// prepare returns the command that a launch runs. It checks all that can be checked before a window is opened.
func (l *Launcher) prepare(ctx context.Context, in session.Intent) (command agentCommand, err error) {
	want := in.Launch
	if err := CheckMode(want, l.settings().AllowAuto); err != nil {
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
	command.argv, command.env, err = r.Ready(ctx, launch.Opening{Mode: want.Mode, Conversation: past.ID, Dir: command.dir, Files: l.paths.Launch()})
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
		return message.New("folder_not_absolute", "the folder {folder:q} is not an absolute path", dir)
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

// Variables turns a list of NAME=value into a map. It always has a HOME.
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
