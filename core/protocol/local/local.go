// Package local declares the methods by which the window reads and changes this machine's set-up.
// The app answers them for its own window alone: they are on no socket, so no agent or host can ask for them.
package local

import (
	"slices"
	"strings"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/session"
)

// The methods on the config file. An edit that gives agents more rights then waits for [Approve].
var (
	// ReadConfig gives what the file says, and which of that waits for approval.
	ReadConfig = protocol.Method[protocol.None, Config]{Op: "local_config"}
	// EditConfig makes one change, and leaves the rest of the file as it is.
	EditConfig = protocol.Method[Edit, Config]{Op: "local_edit_config"}
	// Approve approves exactly these changes.
	Approve = protocol.Method[[]protocol.ConfigChange, Config]{Op: "local_approve"}
	// Locate returns the path that one of the remedies opens, and makes that if need be.
	Locate = protocol.Method[Remedy, string]{Op: "local_locate"}
)

// Config is the part of the config file that the window shows. It holds no secret.
type Config struct {
	File string
	// Problem says why the rest is not known.
	Problem message.Message

	AllowAuto, InboxAnswers, Motion, Bridge, FlipBoard bool
	Continue, BoardController                          string
	KeepHistory                                        time.Duration

	Push, Hosts []Target
	Waiting     []protocol.ConfigChange
}

// Target is a push target or a host.
type Target struct {
	Name string
	// Kind is the key that holds its address: ntfy, webhook, command, ssh or wsl.
	Kind    string
	Address string
	// Token is only ever sent to the app, with a push target that is added.
	Token string `json:",omitempty"`
}

// The keys that the window edits.
const (
	KeyAllowAuto       = "allow_auto"
	KeyInboxAnswers    = "inbox.answers"
	KeyMotion          = "deck.motion"
	KeyContinue        = "deck.continue"
	KeyBridge          = "bridge.enabled"
	KeyKeepHistory     = "history.keep"
	KeyFlipBoard       = "device.flip"
	KeyBoardController = "device.controller"
)

// Edit is one change to the config: a key with either Switch or Text, or one of the others.
type Edit struct {
	Key    string
	Switch *bool
	Text   string

	AddPush, AddHost       *Target
	RemovePush, RemoveHost string
	// Reject has waiting changes to take out of the file again. Each must be [Rejectable].
	Reject []protocol.ConfigChange
}

// Rejectable reports whether a waiting change can be taken out of the file. An earlier value is not kept, so only an addition can.
func Rejectable(c protocol.ConfigChange) bool {
	table, _, _ := strings.Cut(c.Key, ".")
	return c.From == "" && slices.Contains([]string{KeyAllowAuto, "inbox", "grants", "push", "hosts"}, table)
}

// The methods that try something.
var (
	// TestPush sends a test to the approved push target with that name.
	TestPush = protocol.Method[string, protocol.None]{Op: "local_test_push"}
	// CheckTray fails if this desktop shows no tray icon.
	CheckTray = protocol.Method[protocol.None, protocol.None]{Op: "local_check_tray"}
	// TestNotification shows a notification that says that it is a test.
	TestNotification = protocol.Method[protocol.None, protocol.None]{Op: "local_test_notification"}
)

// The methods of agentdeck setup.
var (
	// CLIs lists all that are known. It can take seconds.
	CLIs = protocol.Method[protocol.None, []CLI]{Op: "local_clis"}
	// Pieces lists the optional pieces that suit this machine, or are installed.
	Pieces = protocol.Method[protocol.None, []Piece]{Op: "local_pieces"}
	// ChangePiece makes the change that a piece's Diff shows, unless that is no longer the change to make.
	ChangePiece = protocol.Method[Piece, []Piece]{Op: "local_change_piece"}
)

// CLI is a line of agentdeck providers.
type CLI struct {
	Name, Label string
	Installed   bool
	Version     string
	// ProvedOn is the version that the conformance suite has run, if any.
	ProvedOn string
	// InTerminal and InTmux are phrases that say what it gives with nothing set up.
	InTerminal, InTmux string
}

// PieceKind is a kind of optional piece.
type PieceKind string

// The kinds.
const (
	Shell       PieceKind = "shell"
	Integration PieceKind = "integration"
	Login       PieceKind = "login"
	Gnome       PieceKind = "gnome"
)

// Piece is an optional piece of AgentDeck.
type Piece struct {
	Kind PieceKind
	// Label names its shell or its CLI.
	Label string
	File  string
	// Gives and Then are phrases: what the person gains, and what to do once it is installed.
	Gives, Then         string
	Installed, Outdated bool
	// Diff is the change that installs it, or if it is installed, removes it.
	Diff string
	// Problem says why it cannot be changed.
	Problem message.Message
}

// Health runs agentdeck doctor. It can take seconds.
var Health = protocol.Method[protocol.None, []Finding]{Op: "local_health"}

// Finding is a line of doctor's report.
type Finding struct {
	Check, Subject string
	Level          string
	Detail, Fix    message.Message
	Remedy         Remedy
}

// The levels of a finding.
const (
	LevelOK      = "ok"
	LevelNote    = "note"
	LevelWarning = "warning"
	LevelFault   = "fault"
)

// Remedy is what the window offers for a finding's fix.
type Remedy string

// The remedies.
const (
	// ByHand is a fix that is beyond AgentDeck, such as to install a program.
	ByHand       Remedy = "by_hand"
	OpenConfig   Remedy = "open_config"
	OpenRules    Remedy = "open_rules"
	OpenLog      Remedy = "open_log"
	Approval     Remedy = "approval"
	Integrate    Remedy = "integrate"
	ChooseHotkey Remedy = "choose_hotkey"
	SetUpPush    Remedy = "set_up_push"
	SetUpHost    Remedy = "set_up_host"
	SetUpBoard   Remedy = "set_up_board"
	GoToSession  Remedy = "go_to_session"
	ShowSessions Remedy = "show_sessions"
)

// The methods of agentdeck device.
var (
	// Boards lists those that are plugged in.
	Boards = protocol.Method[protocol.None, []session.Board]{Op: "local_boards"}
	// InstallBoard installs the firmware. It goes on even if the window closes.
	InstallBoard = protocol.Method[BoardInstall, BoardResult]{Op: "local_install_board", Wait: protocol.Wait{Unbounded: true}}
	// InstallStep says what the install is doing, or nothing if none is under way.
	InstallStep = protocol.Method[protocol.None, message.Message]{Op: "local_install_step"}
)

// BoardInstall is the parameters of [InstallBoard].
type BoardInstall struct {
	// Port may be empty if there is one board. UF2 is MicroPython's file, for a board in BOOTSEL mode.
	Port, UF2 string
	// Agreed is the question of an earlier result, once the person has said yes.
	Agreed message.Message
}

// BoardResult is what came of an install that did not fail.
type BoardResult struct {
	// Question is set if nothing was done, since the person must agree first.
	Question message.Message
	// Kept is the name under which the board's own program was saved, if any.
	Kept string
}

// ListFolder lists a folder for a picker.
var ListFolder = protocol.Method[FolderQuery, Folder]{Op: "local_list_folder"}

// FolderQuery is the parameters of [ListFolder].
type FolderQuery struct {
	// Path is the folder, or something near it. With none, it is the home folder.
	Path string
	// Suffix, if set, has the files that end in it listed too.
	Suffix string
}

// Folder is a whole path, and what is in it by name.
type Folder struct {
	Path    string
	Entries []Entry
}

// Entry is a folder or a file.
type Entry struct {
	Name string
	File bool
}
