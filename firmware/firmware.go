// Package firmware embeds the MicroPython program that runs on the board.
package firmware

import "embed"

// Version equals VERSION in agentdeck.py. Raise both with any change to the
// firmware, so that boards are offered the upgrade.
const Version = 2

// Files are the program, as it lies in the root of the board's flash.
//
//go:embed *.py
var Files embed.FS
