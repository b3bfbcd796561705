#!/bin/sh
# Runs the tests of GNOME and Plasma in a Debian 13 that has both. make e2e-desktops calls it.
# usage: packaging/desktops.sh PATTERN
set -eu
repo=$(cd "$(dirname "$0")/.." && pwd)
tools=$(cd "$repo/.tools" && pwd -P)
root=$tools/desktops-root
"$repo/packaging/debian-root.sh" make "$root" gnome-shell gjs gnome-shell-extension-appindicator gnome-terminal gnome-session-bin \
	plasma-desktop kwin-wayland konsole xdg-desktop-portal xdg-desktop-portal-kde qt6-wayland xwayland xvfb xdotool x11-apps \
	libgl1-mesa-dri dbus-daemon dbus-bin libglib2.0-bin dconf-gsettings-backend foot fonts-dejavu-core tmux procps git ca-certificates

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
shots=${AGENTDECK_SCREENSHOTS:-$work}
mkdir -p "$shots"
export CGO_ENABLED=0
go -C "$repo" build -o "$work/" . ./app/agentdeck-hook
go -C "$repo" test -c -tags e2e,conformance -o "$work/e2e.test" ./app/e2e
echo 'tester:x:1000:1000::/home/tester:/bin/sh' >"$work/passwd"
echo 0123456789abcdef0123456789abcdef >"$work/machine-id"

# The root has a network and processes of its own already, so the rig is told that it is isolated.
"$repo/packaging/debian-root.sh" enter "$root" --uid 1000 --gid 1000 \
	--ro-bind "$work/passwd" /etc/passwd --ro-bind "$work/machine-id" /etc/machine-id \
	--ro-bind "$work" /tmp/bin --ro-bind "$tools" /tmp/tools --ro-bind "$repo" /tmp/repo --bind "$shots" /tmp/shots \
	--setenv AGENTDECK_RIG_STAGE tests --setenv AGENTDECK_TOOLS /tmp/tools --setenv AGENTDECK_BIN /tmp/bin/agentdeck \
	--setenv AGENTDECK_SCREENSHOTS /tmp/shots \
	env -C /tmp/repo/app/e2e /tmp/bin/e2e.test -test.v -test.timeout 30m -test.run "^TestWayland$/$1"
