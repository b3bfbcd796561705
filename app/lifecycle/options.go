// Package lifecycle starts and stops AgentDeck: the app, the daemon and the workspace.
// Each start first takes over from a running AgentDeck of another version.
package lifecycle

import (
	"errors"
	"log/slog"
	"os"

	"gopkg.in/natefinch/lumberjack.v2"

	"agentdeck/app/config"
	"agentdeck/app/daemon"
	"agentdeck/app/desktop"
	"agentdeck/app/device"
	"agentdeck/app/self"
)

// Options are the choices of whoever starts AgentDeck.
type Options struct {
	// ConfigFile is empty for the usual one.
	ConfigFile string
	// Hidden starts the app in the tray, with its window closed.
	Hidden bool
	// Demo runs scripted agents, with a socket and a store of their own.
	Demo bool
	// Warn is told of trouble that does not stop the start.
	Warn func(error)
}

// configPolicy says which faults in the config stop a start.
type configPolicy int

const (
	refuseMistakes configPolicy = iota
	// refuseMissing starts on a config with a mistake, since nobody may be there to read a refusal.
	refuseMissing
	refuseNothing
)

func (policy configPolicy) refuses(err error) bool {
	switch policy {
	case refuseMistakes:
		return err != nil
	case refuseMissing:
		return errors.Is(err, os.ErrNotExist)
	}
	return false
}

// daemonOptions checks the config, and returns what the coordinator runs on.
// A tunnel that is not zero is the port of the Bridge that agentdeck connect shows.
func (o Options) daemonOptions(policy configPolicy, tunnel uint16) (daemon.Options, error) {
	p, file, err := config.Locate(o.ConfigFile)
	if err != nil {
		return daemon.Options{}, err
	}
	_, err = file.Settings(p.Rules()) // a bad rule file is only reported, later
	if policy.refuses(err) {
		return daemon.Options{}, err
	}
	p, err = p.ClaimFolder()
	if err != nil {
		return daemon.Options{}, err
	}
	if o.Demo {
		p = p.Demo()
	}
	if tunnel != 0 {
		p = p.Tunnel(tunnel)
	}
	logFile := &lumberjack.Logger{Filename: p.Log(), MaxSize: 1, MaxBackups: 1}
	return daemon.Options{
		Paths:    p,
		Config:   file,
		Log:      slog.New(slog.NewTextHandler(logFile, nil)),
		LogFile:  logFile,
		Version:  self.Version(),
		Demo:     o.Demo,
		USB:      device.SystemBus(),
		OpenDemo: desktop.OpenDemo,
	}, nil
}
