package pi

import (
	"agentdeck/core/session"
	"agentdeck/core/turn"
	"agentdeck/providers/provider"
)

// Transcript folds pi's records for a CLI that descends from it, and adds records of its own.
type Transcript struct{ transcript }

// Turn returns the turns so far.
func (t *Transcript) Turn() *turn.Log { return &t.turn }

// Edits returns the edits so far.
func (t *Transcript) Edits() *provider.Edits { return &t.edits }

// Dir returns the conversation's folder.
func (t *Transcript) Dir() string { return t.dir }

// Copying reports whether the records so far are a fork's copies of older ones.
func (t *Transcript) Copying() bool { return !t.forked.IsZero() }

// Step says what an open turn is doing.
func (t *Transcript) Step() session.Claim { return t.step() }

// Facts returns the conversation's numbers.
func (t *Transcript) Facts() session.Facts { return t.facts() }
