#!/bin/sh
# Runs the Windows build under Wine 10: the tests of the packages in portable.txt, and then app/e2ewindows with the real Claude Code and pi.
# It installs what it lacks into .tools, about 2 GB. Wine gets a throwaway home, its own processes, and loopback only.
# Screenshots go to .tools/windows/shots.
# usage: packaging/e2e-windows.sh [PATTERN]      (with a pattern, only those tests of app/e2ewindows)
set -eu
cd "$(dirname "$0")/.."

install_wine() {
	packaging/debian-root.sh make "$root" wine wine64 xvfb xauth xdotool x11-apps imagemagick fonts-dejavu-core procps
	# Wine has only a stub of this call. Claude Code reads no key through that, and does without it if it is missing.
	sed -i 's/ReadConsoleInputExW/ReadConsoleInputEx_/g' "$root/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/kernel32.dll"
}

install_claude() {
	version=$(sed -n 's/^[[:space:]]*Package: *".*@\(.*\)",$/\1/p' providers/providertest/claude.go)
	[ "$(cat "$work/claude-version" 2>/dev/null)" != "$version" ] || return 0
	echo "Installing Claude Code $version for Windows from npm into .tools"
	archive=$(cd "$work" && npm pack --silent "@anthropic-ai/claude-code-win32-x64@$version")
	tar -xzf "$work/$archive" -C "$work/bin" --strip-components 1 package/claude.exe
	rm "$work/$archive"
	echo "$version" >"$work/claude-version"
}

# install_forged NAME VERSION: a program for Windows, from conda-forge.
install_forged() {
	! ls "$work/$1/conda-meta/$1-$2".*.json >/dev/null 2>&1 || return 0
	command -v micromamba >/dev/null || { echo "With no micromamba, the test that needs $1 will be skipped." >&2; return 0; }
	echo "Installing $1 $2 for Windows from conda-forge into .tools"
	rm -rf "${work:?}/$1"
	micromamba create -q -y -p "$work/$1" --override-channels -c conda-forge --platform win-64 --no-deps "$1=$2" >/dev/null
}

# clang reads the OpenGL bindings many times faster than mingw's gcc, whose headers and libraries it uses.
# shellcheck disable=SC2046 # the list is meant to split
build() (
	export GOOS=windows GOARCH=amd64 CGO_ENABLED=0
	CGO_ENABLED=1 CC="clang --target=x86_64-w64-mingw32" CGO_CFLAGS=-O0 go build -ldflags "-w -extld x86_64-w64-mingw32-gcc" -o "$work/bin/" .
	go build -o "$work/bin/" ./app/agentdeck-hook
	go build -o "$work/bin/from-source/" . ./app/agentdeck-hook # as the README does, with no C compiler
	[ -n "$pattern" ] || go test -c -o "$work/bin/" $(cat packaging/portable.txt)
	go test -c -tags e2e -o "$work/bin/" ./app/e2ewindows
)

# run_package PACKAGE: its tests run in its own folder, as under go test.
run_package() {
	if (cd "$1" && wine "/opt/windows/bin/${1##*/}.test.exe" -test.v -test.timeout 20m -test.run "$pattern") </dev/null >/tmp/output 2>&1; then
		echo "ok   $1: $(grep -c '^--- PASS' /tmp/output) passed"
		sed -n 's/^--- SKIP:/     skipped/p' /tmp/output
	else
		grep -v '^=== \|^ *--- PASS' /tmp/output
		echo "FAIL $1"
		return 1
	fi
}

if [ "${1-}" = under-wine ]; then
	pattern=$2
	failed=0
	for package in $([ -n "$pattern" ] || cat packaging/portable.txt) ./app/e2ewindows; do
		run_package "$package" || failed=1
	done
	exit $failed
fi
pattern=${1-}
mkdir -p .tools/windows/bin .tools/windows/shots
tools=$(cd .tools && pwd -P)
root=$tools/wine-root
work=$tools/windows
packaging/setup.sh wine
install_wine
install_claude
install_forged nodejs 22
install_forged powershell 7.5
providers/providertest/install.sh .tools pi
build
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
packaging/debian-root.sh enter "$root" --ro-bind "$PWD" /mnt --ro-bind "$tools" /opt --bind "$work/shots" /srv --bind "$home" /home/tester \
	--setenv AGENTDECK_TOOLS 'Z:\opt' --setenv AGENTDECK_SHOTS /srv \
	/mnt/packaging/wine-session.sh /mnt/packaging/e2e-windows.sh under-wine "$pattern"
