package login

// Desktop tells one login's desktop from the next, even where both have the same names in their
// variables. A field is empty if this process cannot reach that part, or the system has none.
type Desktop struct {
	// Display stands for one run of an X server, and Bus for one of a session bus.
	Display string `json:"display,omitempty"`
	Bus     string `json:"bus,omitempty"`
}

// Beyond reports whether d has a part that a process of the other desktop cannot reach.
func (d Desktop) Beyond(other Desktop) bool {
	return d.Display != "" && d.Display != other.Display || d.Bus != "" && d.Bus != other.Bus
}
