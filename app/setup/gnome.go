package setup

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"agentdeck/core/message"
	"agentdeck/providers/atomicfile"
	"agentdeck/ui/gnome"
)

// enabledLine stands in a diff for the extension's place in GNOME's settings.
const enabledLine = gnome.UUID + "\n"

const enabledSetting = "GNOME's setting enabled-extensions"

func gnomePiece() Piece {
	return Piece{
		Kind:  Gnome,
		Name:  string(Gnome),
		Gives: message.Phrase("a small GNOME extension, through which Focus raises the terminal and the hotkey works"),
		File:  gnome.Folder(),
	}
}

// planGnome plans to install the extension for GNOME Shell, and to turn it on.
func planGnome(ctx context.Context) Piece {
	piece := gnomePiece()
	piece.goal = Installed
	piece.Then = message.Phrase("Log out and in again: GNOME loads an extension only then.")
	piece.change = installGnome
	for _, file := range gnome.Files() {
		path := filepath.Join(piece.File, file.Name)
		stored, _ := os.ReadFile(path) // missing is empty
		piece.Diff += udiff.Unified(path, path, string(stored), file.Content)
	}
	if !gnome.Enabled(ctx) {
		piece.Diff += udiff.Unified(enabledSetting, enabledSetting, "", enabledLine)
	}
	switch {
	case piece.Diff == "":
		piece.State = Installed
	case hasGnomeExtension():
		piece.State = Outdated
	default:
		piece.State = Missing
	}
	return piece
}

func hasGnomeExtension() bool {
	_, err := os.Stat(gnome.Folder())
	return err == nil
}

func installGnome(ctx context.Context) error {
	if err := os.MkdirAll(gnome.Folder(), 0o700); err != nil {
		return err
	}
	for _, file := range gnome.Files() {
		if err := atomicfile.WritePreserving(filepath.Join(gnome.Folder(), file.Name), []byte(file.Content)); err != nil {
			return err
		}
	}
	return gnome.Enable(ctx, true)
}

// planGnomeRemoval plans to turn the extension off, and to delete its files.
func planGnomeRemoval(ctx context.Context) Piece {
	piece := gnomePiece()
	piece.State = Installed
	piece.goal = Missing
	for _, file := range gnome.Files() {
		path := filepath.Join(piece.File, file.Name)
		stored, _ := os.ReadFile(path) // missing is empty
		piece.Diff += udiff.Unified(path, os.DevNull, string(stored), "")
	}
	enabled := gnome.Enabled(ctx)
	if enabled {
		piece.Diff += udiff.Unified(enabledSetting, enabledSetting, enabledLine, "")
	}
	piece.change = func(ctx context.Context) error {
		var disableErr error
		if enabled {
			disableErr = gnome.Enable(ctx, false)
		}
		return errors.Join(disableErr, os.RemoveAll(gnome.Folder()))
	}
	return piece
}
