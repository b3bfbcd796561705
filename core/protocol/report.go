package protocol

import "agentdeck/core/report"

// SendReport gives the state of the agent that the calling process runs under.
var SendReport = Method[report.Report, None]{Op: "report"}
