// Package macapp does what macOS expects of an app that lives in the menu bar. On other systems it does nothing.
package macapp
