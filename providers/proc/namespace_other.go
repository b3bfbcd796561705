//go:build !linux

package proc

// InnerPID returns 0, since only Linux has pid namespaces.
func InnerPID(int) int { return 0 }

// PIDNamespace returns "", since only Linux has pid namespaces.
func PIDNamespace(int) string { return "" }

func containedPIDs() []int { return nil }

// HostPath returns name, since every process sees the same files.
func HostPath(_ int, name string) string { return name }

// ThroughRoot returns name, since every process sees the same files.
func ThroughRoot(_ int, name string) string { return name }
