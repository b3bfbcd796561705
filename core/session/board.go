package session

import (
	"agentdeck/core/message"
)

// Board is the physical deck, as the computer finds it. The zero value means that there is none.
type Board struct {
	State BoardState `json:"state"`
	Port  string     `json:"port,omitempty"`
	// Firmware is the version that the board gave, if it answered.
	Firmware int `json:"firmware,omitempty"`
	// Owner is the running AgentDeck that drives it, as the command that started that. Only device list gives it.
	Owner string `json:"owner,omitempty"`
	// Fix says what to do about any state but [BoardConnected] and [BoardYielded].
	Fix string `json:"fix,omitempty"`
}

// BoardState says whether a board works, or why not.
type BoardState string

// The states of a board.
const (
	BoardConnected   BoardState = "connected"
	BoardNoDisplay   BoardState = "no_display"
	BoardOldFirmware BoardState = "old_firmware"
	BoardNewFirmware BoardState = "new_firmware"
	BoardInREPL      BoardState = "repl"
	BoardSilent      BoardState = "silent"
	BoardBusy        BoardState = "busy"
	BoardDenied      BoardState = "denied"
	BoardInstalling  BoardState = "installing"
	BoardYielded     BoardState = "yielded"
	BoardBootsel     BoardState = "bootsel"
	BoardFailed      BoardState = "failed"
)

var boardLabels = map[BoardState]string{
	"":               message.Phrase("not plugged in"),
	BoardConnected:   message.Phrase("connected"),
	BoardNoDisplay:   message.Phrase("no display"),
	BoardOldFirmware: message.Phrase("old firmware"),
	BoardNewFirmware: message.Phrase("firmware too new"),
	BoardInREPL:      message.Phrase("left in the REPL"),
	BoardSilent:      message.Phrase("no answer"),
	BoardBusy:        message.Phrase("port busy"),
	BoardDenied:      message.Phrase("permission denied"),
	BoardInstalling:  message.Phrase("being installed"),
	BoardYielded:     message.Phrase("left to agentdeck connect"),
	BoardBootsel:     message.Phrase("in BOOTSEL mode"),
	BoardFailed:      message.Phrase("not usable"),
}

// Label is the state in words.
func (s BoardState) Label() string { return boardLabels[s] }

// Summary is the state in words and the port, such as "port busy (/dev/ttyACM0)".
func (b Board) Summary() string {
	if b.Port == "" {
		return boardLabels[b.State]
	}
	return boardLabels[b.State] + " (" + b.Port + ")"
}

// String is the summary and the fix, on one line.
func (b Board) String() string {
	if b.Fix == "" {
		return b.Summary()
	}
	return b.Summary() + ": " + b.Fix
}
