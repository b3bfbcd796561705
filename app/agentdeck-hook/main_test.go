//go:build unix

package main

import (
	"errors"
	"os/exec"
	"strings"
	"testing"

	"agentdeck/app/apptest"
	"agentdeck/core/session"
	"agentdeck/providers/providertest"
)

func TestBothExecutablesReportAndRunAlike(t *testing.T) {
	program := providertest.Build(t)
	for _, name := range []string{"agentdeck", "agentdeck-hook"} {
		t.Run(name, func(t *testing.T) {
			app := apptest.New(t, program)
			app.Configure("")
			app.Program = strings.TrimSuffix(program, "agentdeck") + name

			app.Run("report", "running", "--provider", "job") // which waits on disk
			app.SpawnProgram(program, "daemon")
			app.AwaitState("job-1", session.Running)
			app.Run("report", "--provider=job", "done")
			app.AwaitState("job-1", session.Done)

			app.Run("report", "--hook", "nobody")
			app.Refused(`"asleep" is not a state`, "report", "asleep")
			app.Refused("usage: agentdeck report STATE", "report")
			app.Refused("unknown flag: --loud", "report", "done", "--loud")
			if help := app.Run("report", "--help"); !strings.Contains(help, "--tool NAME") {
				t.Errorf("the help is %q", help)
			}

			out, _, err := app.Try("run", "sh", "-c", "echo ran; exit 7")
			if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 7 || out != "ran\n" {
				t.Errorf("run printed %q: %v", out, err)
			}
		})
	}
}

func TestAnyOtherCommandIsRefused(t *testing.T) {
	for _, args := range [][]string{nil, {"status"}} {
		if code := dispatch(args); code != exitUsage {
			t.Errorf("%q exits with %d", args, code)
		}
	}
}
