package message

// Any error.
const (
	// Unexpected is a failure that has no code of its own, such as one from the system.
	Unexpected Code = "unexpected"
	// Several is two failures at once, as [errors.Join] makes them.
	Several Code = "several"
)

// Finding a session.
const (
	NoSession   Code = "no_session"
	HostOffline Code = "host_offline"
)
