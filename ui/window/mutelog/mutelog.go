// Package mutelog discards log output while packages initialise. Under
// LANG=C.UTF-8, Fyne's init warns about the locale in every command.
//
// Go initialises ready packages in order of import path, so this one precedes
// Fyne as long as it imports nothing that Fyne does not.
package mutelog

import (
	"io"
	"log"
)

var output = log.Writer()

func init() { log.SetOutput(io.Discard) }

// End lets log output through again.
func End() { log.SetOutput(output) }
