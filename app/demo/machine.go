package demo

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"agentdeck/app/config"
	"agentdeck/core/history"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
	"agentdeck/core/wake"
	"agentdeck/providers/catalog"
)

const configPath = "/demo/config.toml"

// Machine is a made-up machine for the window's settings. It reads and writes no file, and sends nothing.
type Machine struct {
	mu     sync.Mutex // guards the rest
	config local.Config
	pieces []local.Piece
	board  session.Board
	step   message.Message
}

// NewMachine returns one that has something to show on each page.
func NewMachine() *Machine {
	m := &Machine{config: config.Default().Shown(), board: session.Board{
		State: session.BoardOldFirmware, Port: "/demo/board", Fix: message.Phrase("run `agentdeck device install`"),
	}}
	m.config.File = configPath
	m.config.AllowAuto = true
	m.config.Push = []local.Target{{Name: "phone", Kind: "ntfy", Address: "https://ntfy.example/…"}}
	m.config.Waiting = []protocol.ConfigChange{{Key: "grants.default.read", To: "true"}}
	m.pieces = []local.Piece{
		{Kind: local.Shell, Label: "zsh", File: "/demo/.zshrc",
			Gives: message.Phrase("reliable alerts and working controls in any terminal, not only in tmux")},
		{Kind: local.Integration, Label: catalog.Builtin().All()[0].Label, File: "/demo/settings.json",
			Gives: message.Phrase("live cost, context size and rate limits")},
		{Kind: local.Login, File: "/demo/autostart", Gives: message.Phrase("AgentDeck in the tray as soon as you log in")},
	}
	return m
}

// ReadConfig gives what the demo has in memory.
func (m *Machine) ReadConfig(context.Context, protocol.None) (local.Config, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.config, nil
}

// EditConfig changes that. What would need approval waits for it.
func (m *Machine) EditConfig(_ context.Context, e local.Edit) (local.Config, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	c := &m.config
	switch {
	case e.AddPush != nil:
		c.Push = m.add(c.Push, "push.", *e.AddPush)
	case e.AddHost != nil:
		c.Hosts = m.add(c.Hosts, "hosts.", *e.AddHost)
	case e.RemovePush != "":
		c.Push = m.remove(c.Push, "push.", e.RemovePush)
	case e.RemoveHost != "":
		c.Hosts = m.remove(c.Hosts, "hosts.", e.RemoveHost)
	case e.Reject != nil:
		m.reject(e.Reject)
	case e.Switch != nil:
		m.flip(e.Key, *e.Switch)
	case e.Key == local.KeyKeepHistory:
		c.KeepHistory, _ = history.ParseLength(e.Text) // the window offers only right ones
	case e.Key == local.KeyBoardController:
		c.BoardController = e.Text
	case e.Key == local.KeyContinue:
		c.Continue = e.Text
	}
	return *c, nil
}

func (m *Machine) add(targets []local.Target, table string, t local.Target) []local.Target {
	t.Token = ""
	targets = m.remove(targets, table, t.Name)
	m.config.Waiting = append(m.config.Waiting, protocol.ConfigChange{Key: table + t.Name, To: t.Address})
	return append(targets, t)
}

func (m *Machine) remove(targets []local.Target, table, name string) []local.Target {
	m.settle(table + name)
	return slices.DeleteFunc(slices.Clone(targets), func(t local.Target) bool { return t.Name == name })
}

func (m *Machine) reject(changes []protocol.ConfigChange) {
	for _, change := range changes {
		switch table, name, _ := strings.Cut(change.Key, "."); table {
		case "push":
			m.config.Push = m.remove(m.config.Push, "push.", name)
		case "hosts":
			m.config.Hosts = m.remove(m.config.Hosts, "hosts.", name)
		default:
			m.flip(change.Key, false)
		}
	}
}

func (m *Machine) settle(key string) {
	m.config.Waiting = slices.DeleteFunc(slices.Clone(m.config.Waiting), func(c protocol.ConfigChange) bool { return c.Key == key })
}

func (m *Machine) flip(key string, on bool) {
	c := &m.config
	switches := map[string]*bool{
		local.KeyAllowAuto: &c.AllowAuto, local.KeyInboxAnswers: &c.InboxAnswers, local.KeyMotion: &c.Motion,
		local.KeyBridge: &c.Bridge, local.KeyFlipBoard: &c.FlipBoard,
	}
	if value, known := switches[key]; known {
		*value = on
	}
	m.settle(key)
	if on && (key == local.KeyAllowAuto || key == local.KeyInboxAnswers) {
		c.Waiting = append(c.Waiting, protocol.ConfigChange{Key: key, To: "true"})
	}
}

// Approve ends the changes' wait.
func (m *Machine) Approve(_ context.Context, changes []protocol.ConfigChange) (local.Config, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, change := range changes {
		m.settle(change.Key)
	}
	return m.config, nil
}

// Locate has no file to give.
func (*Machine) Locate(context.Context, local.Remedy) (string, error) {
	return "", message.New("demo_has_no_files", "the demo has no files to open")
}

// TestPush sends nothing.
func (*Machine) TestPush(context.Context, string) (protocol.None, error) {
	return protocol.None{}, message.New("demo_pushes_nothing", "the demo sends no push")
}

// CLIs says that those of the script are installed.
func (*Machine) CLIs(context.Context, protocol.None) (clis []local.CLI, _ error) {
	for i, known := range catalog.Builtin().All() {
		cli := local.CLI{
			Name: known.Name, Label: known.Label, ProvedOn: known.Tested, Installed: i < len(scenarios()),
			InTerminal: message.Phrase("its state, its usage and most approvals"), InTmux: message.Phrase("its state, its usage and every approval; Stop and Continue work"),
		}
		if cli.Installed {
			cli.Version = known.Tested
		}
		clis = append(clis, cli)
	}
	return clis, nil
}

// Pieces lists the made-up pieces.
func (m *Machine) Pieces(context.Context, protocol.None) ([]local.Piece, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	pieces := slices.Clone(m.pieces)
	for i, p := range pieces {
		sign := "+"
		if p.Installed {
			sign = "-"
		}
		pieces[i].Diff = "--- " + p.File + "\n+++ " + p.File + "\n" + sign + "# The demo changes no file.\n"
	}
	return pieces, nil
}

// ChangePiece marks one as installed, or as removed.
func (m *Machine) ChangePiece(ctx context.Context, shown local.Piece) ([]local.Piece, error) {
	m.mu.Lock()
	for i := range m.pieces {
		if m.pieces[i].File == shown.File {
			m.pieces[i].Installed = !shown.Installed
		}
	}
	m.mu.Unlock()
	return m.Pieces(ctx, protocol.None{})
}

// Health finds what is amiss on the made-up machine.
func (m *Machine) Health(context.Context, protocol.None) ([]local.Finding, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	findings := []local.Finding{
		{Check: "config", Level: local.LevelOK, Detail: message.Plain(configPath)},
		{Check: "coordinator", Level: local.LevelOK, Detail: message.New("found_running", "running")},
		{Check: "notifications", Level: local.LevelOK, Detail: message.New("found_available", "available")},
	}
	if p := m.pieces[1]; !p.Installed {
		findings = append(findings, local.Finding{Check: "integration", Subject: p.Label, Level: local.LevelNote, Remedy: local.Integrate,
			Detail: message.New("integration_missing", "missing; it would add {gain}", message.Plain(p.Gives))})
	}
	if len(m.config.Waiting) > 0 {
		findings = append(findings, local.Finding{Check: "coordinator", Level: local.LevelWarning, Remedy: local.Approval,
			Detail: message.New(message.AwaitsApproval, "waiting for agentdeck config apply: {keys}", m.config.Waiting[0].Key)})
	}
	if m.board.State != session.BoardConnected {
		findings = append(findings, local.Finding{Check: "board", Level: local.LevelWarning, Remedy: local.SetUpBoard,
			Detail: message.Plain(m.board.State.Label()), Fix: message.Plain(m.board.Fix)})
	}
	return findings, nil
}

// Boards lists the made-up board.
func (m *Machine) Boards(context.Context, protocol.None) ([]session.Board, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return []session.Board{m.board}, nil
}

// InstallBoard goes through the steps of an install.
func (m *Machine) InstallBoard(ctx context.Context, _ local.BoardInstall) (local.BoardResult, error) {
	const steps = 5
	defer m.setStep(message.Message{})
	for step := range steps {
		m.setStep(message.New("board_writing", "Writing {file} ({step}/{steps})", "demo.py", step+1, steps))
		if err := wake.Sleep(ctx, 600*time.Millisecond); err != nil {
			return local.BoardResult{}, err
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.board = session.Board{State: session.BoardConnected, Port: m.board.Port}
	return local.BoardResult{}, nil
}

func (m *Machine) setStep(step message.Message) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.step = step
}

// InstallStep says how far that is.
func (m *Machine) InstallStep(context.Context, protocol.None) (message.Message, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.step, nil
}

// ListFolder knows only the folders of the script.
func (*Machine) ListFolder(_ context.Context, q local.FolderQuery) (local.Folder, error) {
	folder := local.Folder{Path: path.Clean("/" + filepath.ToSlash(q.Path))}
	for _, work := range pastWork {
		below, inside := strings.CutPrefix(work.dir, strings.TrimSuffix(folder.Path, "/")+"/")
		name, _, _ := strings.Cut(below, "/")
		if inside && !slices.Contains(folder.Entries, local.Entry{Name: name}) {
			folder.Entries = append(folder.Entries, local.Entry{Name: name})
		}
	}
	return folder, nil
}
