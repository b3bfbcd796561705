package historydb

import "agentdeck/core/message"

var (
	errStopped = message.New(message.Stopped, "AgentDeck has stopped")
	errOff     = message.New(message.HistoryOff, `history is off; to turn it on, set history.keep in the config, as in "90d"`)
	errPaused  = message.New("history_paused", "history is paused until the config can be read; agentdeck config check says what is wrong")
)

func cannotRead(path string, cause error) error {
	return message.New("history_unread", "cannot read the history {path}: {cause}; agentdeck history clear starts a new one", path, cause)
}

func cannotWrite(path string, cause error) error {
	return message.New(message.HistoryUnwritten, "cannot write the history {path}: {cause}", path, cause)
}
