//go:build unix

package zone

import (
	"os"
	"time"
)

func current() *time.Location { return read("/etc/localtime") }

// read loads the system's zone from its file. The variable TZ overrules that, and cannot change.
func read(path string) *time.Location {
	if _, fixed := os.LookupEnv("TZ"); fixed {
		return time.Local
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return time.Local
	}
	location, err := time.LoadLocationFromTZData("Local", data)
	if err != nil {
		return time.Local
	}
	return location
}
