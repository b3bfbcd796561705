// Package detach starts a child process without our terminal.
package detach
