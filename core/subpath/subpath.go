// Package subpath tells whether one path is inside another, by their text alone. It follows no link.
package subpath

import "path/filepath"

// Within reports whether path is dir, or below it.
func Within(path, dir string) bool {
	below, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(below)
}
