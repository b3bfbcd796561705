package providers

import (
	"slices"

	"agentdeck/core/session"
	"agentdeck/providers/proc"
	"agentdeck/providers/provider"
)

// Alive reports whether the process behind key still runs.
func Alive(key session.Key) bool {
	_, err := proc.Again(key)
	return err == nil
}

// Origin returns the profile that an agent was started with, and the conversation that it was to resume, if any.
func Origin(key session.Key) (profile, resumed string) {
	env := proc.Env(key.PID, profileVariable, provider.ResumedVariable)
	return env[profileVariable], env[provider.ResumedVariable]
}

// Descends reports whether the process behind key is pid, or below it.
func Descends(key session.Key, pid int) bool {
	return slices.ContainsFunc(proc.Lineage(key.PID), func(p proc.Process) bool { return p.PID == pid })
}

// Runs reports whether there is a live process with that pid.
func Runs(pid int) bool { return len(proc.Lineage(pid)) > 0 }
