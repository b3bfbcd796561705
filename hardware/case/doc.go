// Package enclosure has no code. Its tests check case.scad, the printable case of the board.
package enclosure
