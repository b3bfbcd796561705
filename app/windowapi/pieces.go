package windowapi

import (
	"context"
	"slices"

	"agentdeck/app/setup"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
	"agentdeck/providers/installed"
)

// CLIs implements [Machine].
func (r *Real) CLIs(ctx context.Context, _ protocol.None) ([]local.CLI, error) {
	known := r.catalog()
	var clis []local.CLI
	for _, p := range installed.Providers(ctx, known) {
		cli := local.CLI{Name: p.Name, Label: p.Label, Installed: p.Installed, Version: session.PrintablePath(p.Version), ProvedOn: p.ProvedOn}
		cli.InTerminal, cli.InTmux = setup.Gives(known, p.Name)
		clis = append(clis, cli)
	}
	return clis, nil
}

// planned is a piece as the window has it, and the plan that makes its change.
type planned struct {
	local.Piece
	plan setup.Piece
}

// plan offers to install each piece that suits this machine, and to remove each that is installed.
func (r *Real) plan(ctx context.Context) ([]planned, error) {
	installs, err := setup.Suitable(ctx, r.Paths, r.File)
	if err != nil {
		return nil, err
	}
	removal, err := setup.Uninstall(ctx, r.Paths, r.File)
	if err != nil {
		return nil, err
	}
	known := r.catalog()
	var all []planned
	for _, install := range installs {
		p := planned{plan: install}
		i := slices.IndexFunc(removal.Pieces, func(other setup.Piece) bool { return other.Name == install.Name && other.File == install.File })
		if install.State == setup.Installed && i >= 0 {
			p.plan = removal.Pieces[i]
		}
		p.Piece = local.Piece{
			Kind: local.PieceKind(install.Kind), Label: install.Name, File: install.File, Gives: install.Gives, Then: install.Then,
			Installed: install.State == setup.Installed, Outdated: install.State == setup.Outdated,
			Diff: session.PrintableLines(p.plan.Diff), Problem: message.Plain(session.PrintablePath(p.plan.Problem)),
		}
		if install.Kind == setup.Integration {
			p.Label = known.Named(install.Name).Label
		}
		all = append(all, p)
	}
	return all, nil
}

// Pieces implements [Machine].
func (r *Real) Pieces(ctx context.Context, _ protocol.None) ([]local.Piece, error) {
	all, err := r.plan(ctx)
	var pieces []local.Piece
	for _, p := range all {
		pieces = append(pieces, p.Piece)
	}
	return pieces, err
}

// ChangePiece implements [Machine].
func (r *Real) ChangePiece(ctx context.Context, shown local.Piece) ([]local.Piece, error) {
	r.changing.Lock()
	defer r.changing.Unlock()
	all, err := r.plan(ctx)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(all, func(p planned) bool {
		return p.File == shown.File && p.Installed == shown.Installed && p.Diff == shown.Diff
	})
	if i < 0 {
		return nil, message.New("piece_changed", "{path} has changed meanwhile, so nothing was done; look again", shown.File)
	}
	if err := all[i].plan.Apply(ctx); err != nil {
		return nil, err
	}
	return r.Pieces(ctx, protocol.None{})
}
