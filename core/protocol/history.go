package protocol

import "agentdeck/core/history"

// The methods of the history.
var (
	// History says what happened in some time, here and on the hosts.
	History = Method[history.Query, history.Report]{Op: "history"}
	// ClearHistory empties the history of the host with the given name, or with none, this machine's.
	ClearHistory = Method[string, None]{Op: "history_clear"}
)
