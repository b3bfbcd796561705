// Mkicon draws the app's icon for a package, as PNG files.
//
//	usage: mkicon PIXELS FILE [PIXELS FILE]...
package main

import (
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"agentdeck/ui/icon"
)

func main() {
	for pair := range slices.Chunk(os.Args[1:], 2) {
		pixels, err := strconv.Atoi(pair[0])
		if err != nil || len(pair) != 2 {
			log.Fatal("usage: mkicon PIXELS FILE [PIXELS FILE]...")
		}
		if err := write(pair[1], pixels); err != nil {
			log.Fatal(err)
		}
	}
}

func write(file string, pixels int) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, icon.PNG(icon.App(pixels)), 0o644)
}
