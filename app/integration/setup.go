package integration

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agentdeck/app/client"
	"agentdeck/app/config"
	"agentdeck/app/paths"
	"agentdeck/app/self"
	"agentdeck/core/session"
	"agentdeck/providers/catalog"
	"agentdeck/providers/provider"
)

// LoadSetup reads the rules and the config, and asks a running coordinator for its agents' homes.
func LoadSetup(ctx context.Context, p paths.Paths, file config.File) (Setup, error) {
	clis, _ := catalog.Load(p.Rules()) // a bad rule file is left out
	settings, err := file.Load(clis.Check)
	if err != nil {
		return Setup{}, err
	}
	status, _ := client.Status(ctx, client.New(p)) // with no answer, only the config names homes
	return NewSetup(p, clis, settings, status.Sessions)
}

// NewSetup knows the homes that the config names, and those of the sessions on this machine.
func NewSetup(p paths.Paths, clis *catalog.Catalog, settings config.Config, sessions []session.Session) (Setup, error) {
	homes := settings.Discovery(clis, p.Home).Homes
	for _, s := range sessions {
		if s.Home != "" && s.Host == session.Local {
			homes[s.Provider] = append(homes[s.Provider], s.Home)
		}
	}
	program, err := self.Path()
	return Setup{Paths: p, Catalog: clis, Homes: homes, Program: program, Hold: settings.Inbox.Hold}, err
}

// Select returns one CLI's integration in one home. With no home it takes all that are known, and with no CLI, every one.
func (s Setup) Select(cli, home string) ([]Target, error) {
	offered := slices.DeleteFunc(s.Catalog.Names(), func(name string) bool { return s.Targets(name) == nil })
	switch {
	case cli == "" && home != "":
		return nil, errors.New("--home needs a provider")
	case cli == "":
		var targets []Target
		for _, name := range offered {
			targets = append(targets, s.Targets(name)...)
		}
		return targets, nil
	case s.Catalog.Check(cli) != nil:
		return nil, fmt.Errorf("unknown provider %q; use one of %s", cli, strings.Join(offered, ", "))
	case !slices.Contains(offered, cli):
		return nil, fmt.Errorf("%s needs no integration; there is one for %s", cli, strings.Join(offered, ", "))
	case home == "":
		return s.Targets(cli), nil
	}
	dir, err := filepath.Abs(home)
	if err != nil {
		return nil, err
	}
	return s.TargetsIn(cli, []string{dir}), nil
}

// NeededForHold returns the integrations that inbox.hold needs, and that are missing or out of date.
func (s Setup) NeededForHold() (targets []Target) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(s.Hold))) {
		for _, t := range s.Targets(name) {
			state := t.Status().State
			if t.Needed && state != Working && state != Unheard {
				targets = append(targets, t)
			}
		}
	}
	return targets
}

// CannotHold returns the CLIs in inbox.hold that have no way to hand their approvals over.
func (s Setup) CannotHold() []string {
	return slices.DeleteFunc(slices.Clone(s.Hold), func(name string) bool {
		_, byChannel := s.Catalog.Named(name).Provider.(provider.Holder)
		return byChannel || slices.ContainsFunc(s.Targets(name), func(t Target) bool { return t.Needed })
	})
}
