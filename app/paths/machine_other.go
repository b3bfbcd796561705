//go:build !linux

package paths

func thisMachine() machine { return machine{} }

func networked(string) bool { return false }
