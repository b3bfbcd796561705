package cli

import (
	"log/slog"
	"path/filepath"

	"github.com/spf13/cobra"
	"gopkg.in/natefinch/lumberjack.v2"

	"agentdeck/app/internal/config"
	"agentdeck/app/internal/daemon"
	"agentdeck/app/internal/desktop"
	"agentdeck/app/internal/paths"
)

// host holds the flags of a command that starts a coordinator.
type host struct {
	config string
	demo   bool
	// supervised starts on a broken config too, since nobody is there to read a refusal.
	supervised bool
}

func (h *host) flags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&h.config, "config", "", "read the settings from `FILE`")
}

// options checks the config, and returns what the coordinator runs on.
func (h *host) options() (daemon.Options, error) {
	p, err := paths.Find()
	if err != nil {
		return daemon.Options{}, err
	}
	file, err := configFile(p, h.config)
	if err != nil {
		return daemon.Options{}, err
	}
	if _, err := file.Settings(p.Rules()); err != nil && !h.supervised { // a bad rule file is only reported, later
		return daemon.Options{}, err
	}
	if h.demo {
		p = p.Demo()
	}
	logFile := &lumberjack.Logger{Filename: p.Log(), MaxSize: 1, MaxBackups: 1}
	return daemon.Options{
		Paths: p, Config: file, Log: slog.New(slog.NewTextHandler(logFile, nil)), LogFile: logFile,
		Demo: h.demo, USB: systemUSB(), OpenDemo: desktop.OpenDemo,
	}, nil
}

// configFile returns the file that a --config flag names, or the usual one.
func configFile(p paths.Paths, flag string) (config.File, error) {
	if flag == "" {
		return config.File{Path: p.ConfigFile(), Optional: true}, nil
	}
	path, err := filepath.Abs(flag)
	return config.File{Path: path}, err
}
