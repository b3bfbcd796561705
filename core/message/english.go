package message

// english is the catalogue. It is an array, since a map would be built at every start of every hook.
// A placeholder is {name}, or {name:q} for the value in quotes.
var english = [...]struct {
	code     Code
	template string
}{
	// Any error.
	{Unexpected, "{detail}"},
	{Several, "{first}\n{second}"},

	// Finding a session.
	{NoSession, "no session {session:q}; agentdeck status lists them"},
	{HostOffline, "{host} is offline"},

	// History.
	{HistoryOff, `history is off; to turn it on, set history.keep in the config, as in "90d"`},
	{HistoryPaused, "history is paused until the config can be read; agentdeck config check says what is wrong"},
	{HistoryBadDays, "give up to {most} days, oldest first"},
	{HistoryUnread, "cannot read the history {path}: {cause}; agentdeck history clear starts a new one"},
	{HistoryUnwritten, "cannot write the history {path}: {cause}"},
	{HistoryNotCleared, "cannot clear the history: {cause}"},
	{HistorySetAside, "the history was damaged, so a new one has begun; the old one is kept as {path}"},

	// The store.
	{Damaged, "damaged"},
	{FormatTooNew, "a newer AgentDeck wrote it (format {found}, not {known}); upgrade, or move the file away"},

	// Connections.
	{Stopped, "AgentDeck has stopped"},
}
