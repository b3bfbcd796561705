#!/bin/sh
# A Debian 13 system in a folder, for tests that need other programs than this system has. It needs Linux on amd64.
#
# usage: packaging/debian-root.sh make DIR PACKAGE...
#        packaging/debian-root.sh enter DIR [BWRAP-OPTION...] COMMAND [ARG...]
#
# make does nothing if DIR has those packages already.
# enter runs a command there, with loopback only, its own processes, an empty environment and an empty /tmp and home.
# The folder is read-only; share others with options such as --bind. All that the command starts ends with it.
set -eu

usage() {
	sed -n 's/^# \(usage:\|      \) /\1 /p' "$0" >&2
	exit 2
}

make_root() {
	packages=$*
	[ "$(cat "$root/packages" 2>/dev/null)" != "$packages" ] || return 0
	if [ -e "$root" ] && [ ! -e "$root/packages" ]; then
		echo "$root was not made by this script. Remove it, or name another folder." >&2
		exit 1
	fi
	"$(dirname "$0")/setup.sh" root
	echo "Installing Debian 13 into $root, with: $packages"
	rm -rf "$root"
	mkdir -p "$root"
	touch "$root/packages"
	# An archive, so that the files are the caller's own. With no root, mmdebstrap uses a user namespace.
	mmdebstrap --quiet --variant=apt --include="$packages" --format=tar \
		--dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/man/*' \
		trixie - http://deb.debian.org/debian | tar -x -C "$root" --no-same-owner --exclude='./dev/*'
	[ -x "$root/usr/bin/env" ] || { echo "Debian 13 could not be installed." >&2; exit 1; }
	echo "$packages" >"$root/packages"
}

enter_root() {
	exec bwrap --unshare-all --die-with-parent --new-session --clearenv \
		--ro-bind "$root" / --dev /dev --proc /proc --tmpfs /tmp --tmpfs /run --tmpfs /home --dir /home/tester --chdir /home/tester \
		--setenv HOME /home/tester --setenv PATH /usr/bin:/usr/sbin --setenv LANG C.UTF-8 "$@"
}

[ $# -ge 3 ] || usage
action=$1
root=$2
shift 2
case $action in
make) make_root "$@" ;;
enter) enter_root "$@" ;;
*) usage ;;
esac
