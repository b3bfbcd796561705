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
}
