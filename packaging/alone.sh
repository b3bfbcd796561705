#!/bin/sh
# Runs a command with a process table of its own, so that it cannot see or signal anything else on this machine.
# Where the system has no such thing, or forbids it, the command runs as it is.
set -eu
options="--pid --fork --kill-child --mount-proc"
[ "$(id -u)" = 0 ] || options="--user --map-current-user $options"

# shellcheck disable=SC2086 # the options are meant to split
if unshare $options true 2>/dev/null; then
	# The shell stays as the first process, which collects orphans.
	exec unshare $options sh -c '"$@"; exit $?' init "$@"
fi
exec "$@"
