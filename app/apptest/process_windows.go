package apptest

// killGroup does nothing, since Windows cannot end a process group.
func killGroup(int) {}
