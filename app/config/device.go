package config

import (
	"slices"
	"strings"

	"agentdeck/core/deck"
	"agentdeck/core/lazy"
	"agentdeck/core/message"
	"agentdeck/hardware/mirror"
	"agentdeck/hardware/usb"
)

// Device is the [device] table.
type Device struct {
	Port       SerialPort `toml:"port"`
	Buttons    []int      `toml:"buttons"`
	Controller string     `toml:"controller"`
	Flip       bool       `toml:"flip"`
	Contrast   int        `toml:"contrast"`
	DimAfter   string     `toml:"dim_after"`
	BlankAfter string     `toml:"blank_after"`
}

func defaultDevice() Device {
	return Device{
		Buttons: []int{1, 2, 3, 4}, Controller: "ssd1306", Contrast: 64,
		DimAfter: "2m", BlankAfter: "10m",
	}
}

// check returns the first key with a bad value, and what is wrong with it.
func (d Device) check() (key string, err error) {
	switch {
	case !slices.Equal(slices.Sorted(slices.Values(d.Buttons)), []int{1, 2, 3, 4}):
		return "device.buttons", message.New("config_bad_buttons", "{buttons} must hold each of 1 to 4 once, as in [1, 3, 2, 4]", d.Buttons)
	case !slices.Contains([]string{"ssd1306", "sh1106"}, strings.ToLower(d.Controller)):
		return "device.controller", message.New("config_bad_controller", "{controller:q} is not known; use ssd1306 or sh1106", d.Controller)
	case d.Contrast < 1 || d.Contrast > 255:
		return "device.contrast", message.New("config_bad_contrast", "{value} is out of range; use 1 to 255", d.Contrast)
	case duration(d.DimAfter) < 0:
		return "device.dim_after", badTime(d.DimAfter)
	case duration(d.BlankAfter) < 0:
		return "device.blank_after", badTime(d.BlankAfter)
	}
	return "", nil
}

// Settings returns what the mirror needs of the table.
func (d Device) Settings() mirror.Settings {
	s := mirror.Settings{
		Controller: strings.ToLower(d.Controller), Flip: d.Flip, Contrast: uint8(d.Contrast),
		DimAfter: duration(d.DimAfter), BlankAfter: duration(d.BlankAfter),
	}
	for i, b := range d.Buttons {
		s.Buttons[i] = deck.Button(b)
	}
	return s
}

// SerialPort says where the board is. Its zero value, "auto", is wherever USB has one.
type SerialPort struct {
	Name string
	Off  bool
}

var comPort = lazy.Regexp(`^(?i)COM\d+$`)

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *SerialPort) UnmarshalText(text []byte) error {
	name := string(text)
	switch {
	case name == "auto" || name == "":
		*p = SerialPort{}
	case name == "off":
		*p = SerialPort{Off: true}
	case comPort().MatchString(name):
		*p = SerialPort{Name: strings.ToUpper(name)}
	default:
		path, err := parsePath(name)
		if err != nil {
			return message.New("config_bad_serial_port", "{port:q} is not a port; use auto, off, or a name such as /dev/ttyACM0 or COM5", text)
		}
		*p = SerialPort{Name: path}
	}
	return nil
}

// Finder returns what finds the named port, or else system.
func (p SerialPort) Finder(system usb.Finder) usb.Finder {
	if p.Name != "" {
		return usb.Named(p.Name)
	}
	return system
}

func badTime(value string) error {
	return message.New("config_bad_time", `{value:q} is not a length of time; write it as in "90s", "10m" or "1h"`, value)
}
