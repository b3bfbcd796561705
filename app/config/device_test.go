package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentdeck/core/deck"
	"agentdeck/hardware/mirror"
)

func loadDevice(t *testing.T, lines string) (Device, error) {
	t.Helper()
	file := File{Path: filepath.Join(t.TempDir(), "config.toml")}
	if err := os.WriteFile(file.Path, []byte("[device]\n"+lines), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := file.Load(nil)
	return c.Device, err
}

func TestDeviceSettingsLieOverTheDefaults(t *testing.T) {
	d, err := loadDevice(t, "port = 'com5'\nbuttons = [1, 3, 2, 4]\ncontroller = 'SH1106'\nflip = true\ndim_after = '0s'")
	want := mirror.Settings{Buttons: [4]deck.Button{1, 3, 2, 4}, Controller: "sh1106", Flip: true, Contrast: 64, BlankAfter: 10 * time.Minute}
	if err != nil || d.Settings() != want || d.Port.Name != "COM5" {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestABadDeviceSettingIsNamedWithItsLine(t *testing.T) {
	for line, want := range map[string]string{
		"port = 'ttyACM0'":          "such as /dev/ttyACM0",
		"buttons = [1, 2, 2, 4]":    "each of 1 to 4 once",
		"buttons = [1, 2, 3, 4, 5]": "each of 1 to 4 once",
		"buttons = []":              "each of 1 to 4 once",
		"controller = 'st7789'":     "ssd1306 or sh1106",
		"contrast = 300":            "1 to 255",
		"dim_after = 5":             "text in quotes",
		"dim_after = 'soon'":        `as in "90s"`,
		"blank_after = '-1m'":       `as in "90s"`,
	} {
		key, _, _ := strings.Cut(line, " ")
		_, err := loadDevice(t, line)
		if err == nil || !strings.Contains(err.Error(), "config.toml:2: device."+key) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
