package gnome

import (
	"context"
	"os/exec"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"

	"agentdeck/core/message"
)

const shellSchema = "org.gnome.shell"

// Enabled reports whether GNOME Shell is set to load the extension.
func Enabled(ctx context.Context) bool {
	enabled, _ := extensions(ctx, "enabled-extensions") // unreadable is off
	return slices.Contains(enabled, UUID)
}

// Enable sets whether GNOME Shell loads the extension. It edits the settings itself,
// since gnome-extensions refuses an extension that was installed after the person logged in.
func Enable(ctx context.Context, on bool) error {
	if err := setListed(ctx, "disabled-extensions", false); err != nil {
		return err
	}
	return setListed(ctx, "enabled-extensions", on)
}

// setListed adds the extension to one of the shell's lists, or takes it out.
func setListed(ctx context.Context, key string, wanted bool) error {
	listed, err := extensions(ctx, key)
	if err != nil || slices.Contains(listed, UUID) == wanted {
		return err
	}
	listed = slices.DeleteFunc(listed, func(uuid string) bool { return uuid == UUID })
	if wanted {
		listed = append(listed, UUID)
	}
	_, err = gsettings(ctx, "set", shellSchema, key, dbus.MakeVariant(listed).String())
	return err
}

func extensions(ctx context.Context, key string) ([]string, error) {
	text, err := gsettings(ctx, "get", shellSchema, key)
	if err != nil {
		return nil, err
	}
	var listed []string
	value, err := dbus.ParseVariant(text, dbus.SignatureOf(listed))
	if err != nil {
		return nil, message.New("program_failed", "{program}: {cause}", "gsettings", err)
	}
	err = value.Store(&listed)
	return listed, err
}

// DoNotDisturb reports whether the person has turned GNOME's banners off.
func DoNotDisturb(ctx context.Context) bool {
	shown, _ := gsettings(ctx, "get", "org.gnome.desktop.notifications", "show-banners") // unreadable is the default
	return shown == "false"
}

func gsettings(ctx context.Context, args ...string) (string, error) {
	out, err := exec.CommandContext(ctx, "gsettings", args...).Output()
	if err != nil {
		return "", message.New("program_failed", "{program}: {cause}", "gsettings", err)
	}
	return strings.TrimSpace(string(out)), nil
}
