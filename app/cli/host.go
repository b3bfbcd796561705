package cli

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"gopkg.in/natefinch/lumberjack.v2"

	"agentdeck/app/config"
	"agentdeck/app/daemon"
	"agentdeck/app/desktop"
	"agentdeck/app/paths"
)

// host holds the flags of a command that starts a coordinator.
type host struct {
	config string
	demo   bool
	// tunnel is the port of the Bridge that agentdeck connect shows.
	tunnel uint16
	// unattended starts on a config with a mistake too, since nobody may be there to read a refusal.
	unattended bool
	// supervised starts even if the config that was named is missing.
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
	_, err = file.Settings(p.Rules()) // a bad rule file is only reported, later
	tolerated := h.supervised || h.unattended && !errors.Is(err, os.ErrNotExist)
	if err != nil && !tolerated {
		return daemon.Options{}, err
	}
	p, err = p.ClaimFolder()
	if err != nil {
		return daemon.Options{}, err
	}
	if h.demo {
		p = p.Demo()
	}
	if h.tunnel != 0 {
		p = p.Tunnel(h.tunnel)
	}
	logFile := &lumberjack.Logger{Filename: p.Log(), MaxSize: 1, MaxBackups: 1}
	return daemon.Options{
		Paths: p, Config: file, Log: slog.New(slog.NewTextHandler(logFile, nil)), LogFile: logFile,
		Version: version(), Demo: h.demo, USB: systemUSB(), OpenDemo: desktop.OpenDemo,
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
