// Package integration installs and removes the optional hooks and plugins
// through which a CLI says more, and tells whether they work. It also edits the shells' start-up files.
package integration

import (
	"errors"
	"os"
	"slices"
	"time"

	"agentdeck/app/paths"
	"agentdeck/app/self"
	"agentdeck/core/message"
	"agentdeck/providers/catalog"
	"agentdeck/providers/integrate"
)

// Setup is what decides where integrations go.
type Setup struct {
	Paths   paths.Paths
	Catalog *catalog.Catalog
	// Homes are each CLI's further folders, by its name.
	Homes map[string][]string
	// Program is the path of agentdeck. The CLIs call the agentdeck-hook beside it, where they can.
	Program string
	// Hold is the config's inbox.hold.
	Hold []string
}

// Editor adds AgentDeck's part to a file's content, and takes it out. Nil content means no file.
type Editor interface {
	// In reports whether our part is there, in any version, and Current whether it is complete and calls this AgentDeck.
	In(data []byte) bool
	Current(data []byte) bool
	Add(data []byte) ([]byte, error)
	// Remove returns nil for a file that holds nothing else, if the install created it.
	Remove(data []byte, created bool) ([]byte, error)
	// Hide puts a mark in place of all that is not ours and can be a secret.
	Hide(data []byte) []byte
}

// Target is a file that AgentDeck adds to: a CLI's settings in one of its homes, or a shell's start-up file.
type Target struct {
	Editor
	// Provider and Homes are what the records know it by.
	Provider string
	Homes    []string
	Path     string
	// Adds says what the person gains, and Then what to do once it is installed.
	Adds, Then string
	// Needed is set if inbox.hold does nothing for the CLI without it.
	Needed bool
	// Idle is set if it would do nothing, since inbox.hold does not name the CLI.
	Idle bool

	records Records
}

// Targets returns a CLI's integration in each of its known homes, or nil if it has none.
// The usual folder is left out if it does not exist and a variable names another.
func (s Setup) Targets(provider string) []Target {
	usual, named := s.Catalog.UsualHomes(provider, s.Paths.Home)
	homes := []string{named}
	if _, err := os.Stat(usual); err == nil {
		homes = []string{usual, named}
	}
	return s.TargetsIn(provider, slices.Concat(homes, s.Homes[provider], NewRecords(s.Paths).homes(provider)))
}

// TargetsIn returns a CLI's integration in exactly these homes.
func (s Setup) TargetsIn(provider string, homes []string) (targets []Target) {
	programs := integrate.Programs{Main: s.Program, Hook: self.HookBeside(s.Program)}
	hold := slices.Contains(s.Hold, provider)
	if hold {
		programs.Hold = programs.Hook
	}
	for _, in := range integrate.List(s.Catalog, provider, homes, s.Paths.Home, programs) {
		slices.Sort(in.Homes)
		targets = append(targets, Target{
			Editor:   in,
			Provider: provider,
			Homes:    slices.Compact(in.Homes),
			Path:     in.Path,
			Adds:     in.Adds,
			Then:     in.Then,
			Needed:   hold && in.Holds,
			Idle:     !hold && in.OnlyHolds,
			records:  NewRecords(s.Paths),
		})
	}
	return targets
}

func (t Target) receiptPath() string { return t.records.path(t.Provider, t.Path, ".json") }

// Touched reports whether the file holds our part, or there is a record of an install into it.
func (t Target) Touched() bool {
	data, _ := t.read() // if it cannot be read, the record decides
	return t.In(data) || readReceipt(t.receiptPath()).Homes != nil
}

// read returns nil for a file that does not exist.
func (t Target) read() ([]byte, error) {
	data, err := os.ReadFile(t.Path)
	if !errors.Is(err, os.ErrNotExist) {
		return data, err
	}
	if to, err := os.Readlink(t.Path); err == nil {
		return nil, message.New("dangling_link", "it is a link to {path}, which does not exist", to)
	}
	return nil, nil
}

// State says whether an integration works.
type State string

// The states.
const (
	Missing  State = "missing"
	Removed  State = "removed"  // installed by us, and since taken out by something else
	Outdated State = "outdated" // incomplete, or from another version or path of AgentDeck
	Unheard  State = "never_heard"
	Working  State = "working"
	Unusable State = "unusable" // its file cannot be read or changed
)

// Status is how a target stands.
type Status struct {
	Provider string    `json:"provider"`
	Homes    []string  `json:"homes"`
	File     string    `json:"file"`
	State    State     `json:"state"`
	Heard    time.Time `json:"heard,omitzero"`
	// Detail is the state in words, and Fix what to do about it.
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
	// Said and Advice are the same two, with their codes.
	Said, Advice message.Message `json:"-"`
}

// Status says whether the integration is installed and has been heard from.
func (t Target) Status() Status {
	s := t.judge()
	s.Detail = s.Said.Text
	s.Fix = s.Advice.Text
	return s
}

func (t Target) judge() Status {
	s := Status{Provider: t.Provider, Homes: t.Homes, File: t.Path, Advice: message.Plain("agentdeck integration install " + t.Provider)}
	change, err := t.Install()
	if err != nil {
		s.State = Unusable
		s.Said = message.Of(err)
		s.Advice = message.New("fix_file", "correct the file")
		return s
	}
	installed := t.In(change.before)
	heard := t.records.heard(t.Provider, t.Homes)
	switch {
	case !installed && change.receipt.Homes != nil:
		s.State = Removed
		s.Said = message.New("integration_removed", "missing: it was installed, and something has taken it out")
	case !installed && t.Needed:
		s.State = Missing
		s.Said = message.New("integration_needed", "missing, and inbox.hold needs it")
	case !installed:
		s.State = Missing
		s.Said = message.New("integration_missing", "missing; it would add {gain}", message.Plain(t.Adds))
	case !t.Current(change.before):
		s.State = Outdated
		s.Said = message.New("integration_outdated", "installed, but incomplete or for another copy of agentdeck")
	case heard.IsZero():
		s.State = Unheard
		s.Said = message.New("integration_unheard", "installed, but never heard from")
		s.Advice = message.New("fix_unheard", "with AgentDeck running, start the CLI afresh and send a prompt")
	default:
		s.State = Working
		s.Heard = heard
		s.Said = message.New("integration_working", "working; last heard {time}", heard.Format(time.DateTime))
		s.Advice = message.Message{}
	}
	return s
}
