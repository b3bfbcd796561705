#!/bin/sh
# Runs the Windows build under Wine 10: the tests of the packages in portable.txt, and then app/e2ewindows with the real Claude Code.
# It installs what it lacks into .tools, about 2 GB. Wine gets a throwaway home, its own processes, and loopback only.
# Screenshots go to .tools/windows/shots.
set -eu
cd "$(dirname "$0")/.."

install_wine() {
	packaging/debian-root.sh make "$root" wine wine64 xvfb xauth openbox xdotool x11-apps imagemagick fonts-dejavu-core procps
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

# clang reads the OpenGL bindings many times faster than mingw's gcc, whose headers and libraries it uses.
# shellcheck disable=SC2046 # the list is meant to split
build() (
	export GOOS=windows GOARCH=amd64 CGO_ENABLED=0
	CGO_ENABLED=1 CC="clang --target=x86_64-w64-mingw32" CGO_CFLAGS=-O0 go build -ldflags "-w -extld x86_64-w64-mingw32-gcc" -o "$work/bin/" .
	go build -o "$work/bin/" ./app/agentdeck-hook
	go test -c -o "$work/bin/" $(cat packaging/portable.txt)
	go test -c -tags e2e -o "$work/bin/" ./app/e2ewindows
)

# Each package's tests run in its own folder, as under go test.
run_tests() {
	failed=
	for package in $(cat packaging/portable.txt) ./app/e2ewindows; do
		if (cd "$package" && wine "/opt/bin/${package##*/}.test.exe" -test.timeout 20m) </dev/null >/tmp/output 2>&1; then
			echo "ok   $package"
		else
			cat /tmp/output
			echo "FAIL $package"
			failed=1
		fi
	done
	[ -z "$failed" ]
}

if [ "${1-}" = under-wine ]; then
	run_tests
	exit
fi
mkdir -p .tools/windows/bin .tools/windows/shots
tools=$(cd .tools && pwd -P)
root=$tools/wine-root
work=$tools/windows
packaging/setup.sh wine
install_wine
install_claude
build
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
packaging/debian-root.sh enter "$root" --ro-bind "$PWD" /mnt --ro-bind "$work" /opt --bind "$work/shots" /srv --bind "$home" /home/tester \
	--setenv AGENTDECK_PROGRAMS 'Z:\opt\bin' --setenv AGENTDECK_SHOTS /srv \
	/mnt/packaging/wine-session.sh /mnt/packaging/e2e-windows.sh under-wine
