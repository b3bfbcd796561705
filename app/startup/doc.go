// Package startup makes up for what a process lacks when a desktop, a login item or ssh starts it, and no shell.
package startup
