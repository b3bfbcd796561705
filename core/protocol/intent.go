package protocol

import "agentdeck/core/session"

// Do carries out an intent.
var Do = Method[session.Intent, session.Result]{Op: "do"}
