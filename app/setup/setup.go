// Package setup lists the CLIs that are installed and the optional pieces of AgentDeck, and installs or removes those.
// It prints and asks nothing, so that a command and a window can both use it.
package setup

import (
	"context"
	"errors"
	"slices"
	"strings"

	"agentdeck/app/config"
	"agentdeck/app/integration"
	"agentdeck/app/paths"
	"agentdeck/app/shellinit"
	"agentdeck/core/message"
	"agentdeck/providers/installed"
	"agentdeck/ui/gnome"
)

// Kind is a kind of piece.
type Kind string

// The kinds.
const (
	Shell       Kind = "shell"
	Integration Kind = "integration"
	Login       Kind = "login"
	Gnome       Kind = "gnome"
)

// State says how a piece stands.
type State string

// The states.
const (
	Missing   State = "missing"
	Outdated  State = "outdated" // installed, but incomplete or for another copy of agentdeck
	Installed State = "installed"
	Unusable  State = "unusable" // its file cannot be read or changed
)

// Piece is one optional piece, with the change that is planned for it.
type Piece struct {
	Kind Kind `json:"kind"`
	// Name is the shell's or the CLI's, or else the kind. A CLI with several folders has a piece for each.
	Name  string `json:"name"`
	Gives string `json:"gives"`
	// File is where it is written.
	File  string `json:"file"`
	State State  `json:"state"`
	// Diff is the planned change, without any of the person's own values. It is empty if there is nothing to do.
	Diff string `json:"diff,omitempty"`
	// Then says what to do once it is installed.
	Then string `json:"then,omitempty"`
	// Problem says why it is unusable, or why its change failed.
	Problem string `json:"problem,omitempty"`
	// Changed is set once the change has been made.
	Changed bool `json:"changed,omitempty"`

	change func(context.Context) error
	// goal is the state that the change leads to.
	goal State
}

// Pending reports whether the piece has a change to make.
func (p *Piece) Pending() bool { return p.Diff != "" && !p.Changed }

// Apply makes the planned change, and records the outcome in p. It fails if the file has changed since it was planned.
func (p *Piece) Apply(ctx context.Context) error {
	if p.State == Unusable {
		return errors.New(p.Problem)
	}
	if err := p.change(ctx); err != nil {
		p.Problem = err.Error()
		return err
	}
	p.Changed = p.Diff != ""
	p.State = p.goal
	return nil
}

// ApplyAll applies each piece, until ctx ends. A failure holds up no other piece.
func ApplyAll(ctx context.Context, pieces []Piece) error {
	var failures []error
	for i := range pieces {
		if ctx.Err() != nil {
			return errors.Join(append(failures, ctx.Err())...)
		}
		failures = append(failures, pieces[i].Apply(ctx))
	}
	return errors.Join(failures...)
}

// Plan is what setup finds and offers.
type Plan struct {
	CLIs   []CLI   `json:"clis"`
	Pieces []Piece `json:"pieces"`
}

// Install plans the install of the pieces with the given names or kinds.
// With none, it plans those that suit this machine: its shells, its CLIs, and on a desktop, start at login and GNOME's extension.
func Install(ctx context.Context, p paths.Paths, file config.File, names []string) (Plan, error) {
	s, err := integration.LoadSetup(ctx, p, file)
	if err != nil {
		return Plan{}, err
	}
	if err := checkNames(s, names); err != nil {
		return Plan{}, err
	}
	return Plan{CLIs: findCLIs(ctx, s.Catalog), Pieces: planPieces(ctx, s, names)}, nil
}

// Suitable is the pieces of [Install] with no names. It is quick, since it asks no CLI for its version.
func Suitable(ctx context.Context, p paths.Paths, file config.File) ([]Piece, error) {
	s, err := integration.LoadSetup(ctx, p, file)
	if err != nil {
		return nil, err
	}
	return planPieces(ctx, s, nil), nil
}

func planPieces(ctx context.Context, s integration.Setup, names []string) []Piece {
	pieces := []Piece{}
	wanted := func(kind Kind, name string, suits bool) bool {
		kindWanted := len(names) == 0 || slices.Contains(names, string(kind))
		return slices.Contains(names, name) || kindWanted && suits
	}
	for _, shell := range shellinit.Shells() {
		if wanted(Shell, shell.Name, shell.InUse(s.Paths.Home)) {
			pieces = append(pieces, planInstalls(Shell, shell.Name, s.ShellTargets(shell))...)
		}
	}
	for _, name := range s.Catalog.Names() {
		found := installed.Path(s.Catalog.Named(name)) != ""
		if wanted(Integration, name, found) {
			useful := slices.DeleteFunc(s.Targets(name), func(t integration.Target) bool { return t.Idle })
			pieces = append(pieces, planInstalls(Integration, name, useful)...)
		}
	}
	if wanted(Login, string(Login), hasDesktop()) {
		pieces = append(pieces, planLogin(s, true))
	}
	if wanted(Gnome, string(Gnome), gnome.Current()) {
		pieces = append(pieces, planGnome(ctx))
	}
	return pieces
}

func checkNames(s integration.Setup, names []string) error {
	known := append([]string{string(Shell), string(Integration), string(Login), string(Gnome)}, shellinit.Names()...)
	for _, name := range s.Catalog.Names() {
		if s.Targets(name) != nil {
			known = append(known, name)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return message.New("unknown_piece", "there is no piece {piece:q} to set up; use {known}", name, strings.Join(known, ", "))
		}
	}
	return nil
}

func planInstalls(kind Kind, name string, targets []integration.Target) []Piece {
	var pieces []Piece
	for _, target := range targets {
		piece := filePiece(kind, name, target, target.Install)
		piece.goal = Installed
		piece.Then = target.Then
		pieces = append(pieces, piece)
	}
	return pieces
}

// filePiece returns the piece that is an edit of a target's file.
func filePiece(kind Kind, name string, target integration.Target, plan func() (integration.Change, error)) Piece {
	piece := Piece{Kind: kind, Name: name, Gives: target.Adds, File: target.Path}
	change, err := plan()
	if err != nil {
		piece.State = Unusable
		piece.Problem = err.Error()
		return piece
	}
	switch target.Status().State {
	case integration.Missing, integration.Removed:
		piece.State = Missing
	case integration.Working, integration.Unheard:
		piece.State = Installed
	default:
		piece.State = Outdated
	}
	if !change.Empty() {
		piece.Diff = change.Diff()
	}
	piece.change = func(context.Context) error { return change.Apply() }
	return piece
}
