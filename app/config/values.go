package config

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agentdeck/core/message"
	"agentdeck/core/session"
)

// Path is an absolute path. In the file it may start with ~.
type Path struct{ Name string }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Path) UnmarshalText(text []byte) error {
	name, err := parsePath(string(text))
	if err != nil {
		return err
	}
	p.Name = name
	return nil
}

// MarshalText implements [encoding.TextMarshaler].
func (p Path) MarshalText() ([]byte, error) { return []byte(p.Name), nil }

// parsePath expands a leading ~, and refuses a relative path.
func parsePath(text string) (string, error) {
	name := text
	if name == "~" || strings.HasPrefix(filepath.ToSlash(name), "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		name = home + name[1:]
	}
	if !filepath.IsAbs(name) {
		return "", message.New("config_path_not_absolute", "{path:q} is not an absolute path; start it with / or ~/", text)
	}
	return filepath.Clean(name), nil
}

// AbsPath makes a folder that the person has typed absolute. It also takes
// a ~ that the shell left alone, as in --dir=~/src. An empty one stays empty.
func AbsPath(dir string) (string, error) {
	if dir == "" {
		return "", nil
	}
	if path, err := parsePath(dir); err == nil {
		return path, nil
	}
	return filepath.Abs(dir)
}

func pathNames(paths []Path) []string {
	names := make([]string, len(paths))
	for i, p := range paths {
		names[i] = p.Name
	}
	return names
}

// Port is a TCP port, or 0 for any free one.
type Port struct{ Number uint16 }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Port) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 0, 16)
	if err != nil {
		return message.New("config_bad_port", "{port} is not a port; use a number from 0 to 65535", text)
	}
	p.Number = uint16(n)
	return nil
}

// Prompt is text that is fit to send to an agent.
type Prompt struct{ Text string }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Prompt) UnmarshalText(text []byte) (err error) {
	p.Text, err = session.CleanPrompt(string(text))
	return err
}

// Span is a length of time above zero.
type Span struct{ time.Duration }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Span) UnmarshalText(text []byte) error {
	d := duration(string(text))
	if d <= 0 {
		return message.New("config_bad_duration", `{value:q} is not a length of time above zero; write it as in "90s", "10m" or "1h"`, text)
	}
	s.Duration = d
	return nil
}

// duration parses a length of time, as in "90s" or "1h30m". It returns a negative one for any other text.
func duration(text string) time.Duration {
	d, err := time.ParseDuration(text)
	if err != nil {
		return -1
	}
	return d
}
