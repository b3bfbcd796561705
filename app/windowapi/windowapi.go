// Package windowapi answers the methods of package local, by the same calls as the commands
// config, setup, providers, doctor and device. The app serves them to its own window alone.
package windowapi

import (
	"context"
	"sync"

	"agentdeck/app/config"
	"agentdeck/app/doctor"
	"agentdeck/app/paths"
	"agentdeck/app/server"
	"agentdeck/core/message"
	"agentdeck/core/protocol"
	"agentdeck/core/protocol/local"
	"agentdeck/core/session"
	"agentdeck/ui/notify"
	"agentdeck/ui/tray"
)

// Machine is what the window's settings act on: this one, or the demo's. It must be safe for concurrent use.
type Machine interface {
	ReadConfig(context.Context, protocol.None) (local.Config, error)
	EditConfig(context.Context, local.Edit) (local.Config, error)
	Approve(context.Context, []protocol.ConfigChange) (local.Config, error)
	Locate(context.Context, local.Remedy) (string, error)
	TestPush(ctx context.Context, name string) (protocol.None, error)
	CLIs(context.Context, protocol.None) ([]local.CLI, error)
	Pieces(context.Context, protocol.None) ([]local.Piece, error)
	ChangePiece(context.Context, local.Piece) ([]local.Piece, error)
	Health(context.Context, protocol.None) ([]local.Finding, error)
	Boards(context.Context, protocol.None) ([]session.Board, error)
	InstallBoard(context.Context, local.BoardInstall) (local.BoardResult, error)
	InstallStep(context.Context, protocol.None) (message.Message, error)
	ListFolder(context.Context, local.FolderQuery) (local.Folder, error)
}

// Handlers answer the window. None holds up another.
func Handlers(m Machine, tests notify.Tests) []server.Handler {
	testNotification := func(ctx context.Context, none protocol.None) (protocol.None, error) { return none, tests.Send(ctx) }
	checkTray := func(_ context.Context, none protocol.None) (protocol.None, error) { return none, tray.Check() }
	return []server.Handler{
		server.Await(local.CheckTray, checkTray),
		server.Await(local.ReadConfig, m.ReadConfig),
		server.Await(local.EditConfig, m.EditConfig),
		server.Await(local.Approve, m.Approve),
		server.Await(local.Locate, m.Locate),
		server.Await(local.TestPush, m.TestPush),
		server.Await(local.TestNotification, testNotification),
		server.Await(local.CLIs, m.CLIs),
		server.Await(local.Pieces, m.Pieces),
		server.Await(local.ChangePiece, m.ChangePiece),
		server.Await(local.Health, m.Health),
		server.Await(local.Boards, m.Boards),
		server.Await(local.InstallBoard, m.InstallBoard),
		server.Await(local.InstallStep, m.InstallStep),
		server.Await(local.ListFolder, m.ListFolder),
	}
}

// Real is this machine.
type Real struct {
	Paths paths.Paths
	File  config.File

	// changing has edits of the config and of the pieces take turns.
	changing sync.Mutex

	mu   sync.Mutex // guards step
	step message.Message
}

// Health implements [Machine].
func (r *Real) Health(ctx context.Context, _ protocol.None) ([]local.Finding, error) {
	found, err := doctor.Run(ctx, r.Paths, r.File, doctor.Options{})
	var findings []local.Finding
	for _, f := range found {
		findings = append(findings, local.Finding{
			Check: f.Check, Subject: session.PrintablePath(f.Subject), Level: string(f.Level), Detail: f.Said, Fix: f.Advice, Remedy: f.Remedy,
		})
	}
	return findings, err
}
