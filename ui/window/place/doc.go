// Package place moves a window and keeps it on top, for which Fyne has no calls.
// A window is known by its system's handle, and its methods are for the main thread.
// What the desktop refuses is left undone.
package place
