package opencode

import (
	"context"
	"net/url"
	"os/exec"

	"github.com/shirou/gopsutil/v4/process"

	"agentdeck/core/message"
	"agentdeck/providers/builtin/plugin"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

// shared reports whether a terminal of OpenCode 2 has its turns run by the shared service.
func shared(a provider.Agent) bool {
	_, own := a.Option("--standalone", "--server")
	return !own
}

// BeforeClose implements [provider.Closer]. OpenCode's own command asks the service, so that its password is never read.
func (v *versions) BeforeClose(ctx context.Context, a provider.Agent) error {
	stored, _ := v.openTurns.Load(a.Key)
	open, _ := stored.([]string) // version 1 has none
	ctx, cancel := context.WithTimeout(ctx, plugin.Timeout)
	defer cancel()
	for _, id := range open {
		err := plugin.Execute(ctx, a, plugin.Command{Op: stopCommand, Conversation: id})
		if err == nil || !shared(a) {
			continue
		}
		if err := askService(ctx, a, "/api/session/"+url.PathEscape(id)+"/interrupt"); err != nil {
			return message.New("service_turn_not_stopped", "cannot stop its turn in OpenCode's service: {cause}", err)
		}
	}
	return nil
}

// stopCommand has tui.ts end a turn, even a blocked one.
const stopCommand = "stop"

// askService posts a request through the terminal's own program, with the variables by which that finds the service.
func askService(ctx context.Context, a provider.Agent, path string) error {
	program, err := (&process.Process{Pid: int32(a.PID)}).ExeWithContext(ctx)
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, program, "api", "post", path)
	cmd.Dir = a.Home
	cmd.Env = cmd.Environ()
	names := []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}
	its := proc.Env(a.PID, names...)
	for _, name := range names {
		cmd.Env = append(cmd.Env, name+"="+its[name])
	}
	return cmd.Run()
}
