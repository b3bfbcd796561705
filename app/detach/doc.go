// Package detach parts a child process from our terminal.
package detach
