package setup

import (
	"context"
	"os"

	"agentdeck/app/config"
	"agentdeck/app/integration"
	"agentdeck/app/paths"
	"agentdeck/app/shellinit"
	"agentdeck/providers/catalog"
	"agentdeck/ui/login"
)

// Removal is what uninstall takes out, and what it leaves.
type Removal struct {
	Pieces []Piece `json:"pieces"`
	Kept   []Kept  `json:"kept"`
}

// Kept is a folder that uninstall never touches.
type Kept struct {
	Path  string `json:"path"`
	Holds string `json:"holds"`
}

// Uninstall plans the removal of every piece that is installed, whether or not its shell or CLI still is.
func Uninstall(ctx context.Context, p paths.Paths, file config.File) (Removal, error) {
	s, err := integration.LoadSetup(ctx, p, file)
	if err != nil { // a broken config must not stand in the way, and the records name the homes anyway
		s, err = integration.NewSetup(p, catalog.Builtin(), config.Default(), nil)
	}
	if err != nil {
		return Removal{}, err
	}
	removal := Removal{Pieces: []Piece{}, Kept: []Kept{}}
	for _, shell := range shellinit.Shells() {
		removal.Pieces = append(removal.Pieces, planRemovals(Shell, shell.Name, s.ShellTargets(shell))...)
	}
	for _, name := range s.Catalog.Names() {
		removal.Pieces = append(removal.Pieces, planRemovals(Integration, name, s.Targets(name))...)
	}
	if login.Stored() != "" {
		removal.Pieces = append(removal.Pieces, planLogin(s, false))
	}
	if hasGnomeExtension() {
		removal.Pieces = append(removal.Pieces, planGnomeRemoval(ctx))
	}
	for _, folder := range []Kept{
		{Path: s.Paths.Config, Holds: "your config and rule files"},
		{Path: s.Paths.State, Holds: "history, queued prompts, mail and the results of tasks"},
		{Path: s.Paths.Fans(), Holds: "the worktrees of your fans, whose work may be committed nowhere"},
	} {
		if _, err := os.Stat(folder.Path); err == nil {
			removal.Kept = append(removal.Kept, folder)
		}
	}
	return removal, nil
}

// planRemovals leaves out a target that shows no trace of an install, even if its file is broken.
func planRemovals(kind Kind, name string, targets []integration.Target) []Piece {
	var pieces []Piece
	for _, target := range targets {
		if target.Touched() {
			piece := filePiece(kind, name, target, target.Uninstall)
			piece.goal = Missing
			pieces = append(pieces, piece)
		}
	}
	return pieces
}
