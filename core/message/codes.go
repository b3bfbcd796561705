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

// History.
const (
	HistoryOff        Code = "history_off"
	HistoryPaused     Code = "history_paused"
	HistoryBadDays    Code = "history_bad_days"
	HistoryUnread     Code = "history_unread"
	HistoryUnwritten  Code = "history_unwritten"
	HistoryNotCleared Code = "history_not_cleared"
	HistorySetAside   Code = "history_set_aside"
)

// The store.
const (
	Damaged      Code = "damaged"
	FormatTooNew Code = "format_too_new"
)

// Connections.
const (
	Stopped Code = "stopped"
)
