#!/bin/sh
# Installs what a make target lacks, and says so first. It fails if it cannot.
# usage: packaging/setup.sh window|test|conformance|e2e|board|case-picture|pictures|lint|deb|windows|wine|root|fyne
set -eu
tools=$(cd "$(dirname "$0")/.." && pwd)/.tools
PATH=$PATH:$tools/bin

have() { command -v "$1" >/dev/null 2>&1; }

# may_install: sudo may ask for a password only where there is a terminal to ask on.
may_install() { [ "$(id -u)" = 0 ] || { have sudo && { [ -t 0 ] || sudo -n true 2>/dev/null; }; }; }

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# system APT DNF PACMAN BREW: installs the list of packages that suits this system.
# shellcheck disable=SC2086 # the lists are meant to split
system() {
	if ! may_install && ! have brew; then
		echo "No right to install packages. Have root install these, or their equivalents: $1" >&2
		return 1
	elif have apt-get; then
		echo "Installing with apt-get: $1"
		as_root apt-get update -qq || echo "Could not update the package lists; trying those at hand." >&2
		as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $1 >/dev/null
	elif have dnf && [ -n "${2-}" ]; then
		echo "Installing with dnf: $2"
		as_root dnf install -y $2
	elif have pacman && [ -n "${3-}" ]; then
		echo "Installing with pacman: $3"
		as_root pacman -S --needed --noconfirm $3
	elif have brew && [ -n "${4-}" ]; then
		echo "Installing with brew: $4"
		brew install $4
	else
		echo "Please install your system's equivalent of these Debian packages: $1" >&2
		return 1
	fi
}

# debian PACKAGE...: installs those that are missing.
debian() {
	missing=
	for package; do
		dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
	done
	[ -z "$missing" ] || system "${missing# }"
}

# The window needs a C compiler, and on Linux pkg-config and the OpenGL and X11 headers.
window() {
	if [ "$(uname)" != Linux ]; then
		have cc || { echo "The window needs a C compiler; on macOS, run: xcode-select --install" >&2; return 1; }
	elif ! have pkg-config || ! printf '#include <%s.h>\n' GL/gl X11/Xlib X11/Xcursor/Xcursor X11/extensions/Xrandr \
		X11/extensions/Xinerama X11/extensions/XInput2 X11/extensions/xf86vmode | cc -E - >/dev/null 2>&1; then
		system "gcc pkg-config libc6-dev libgl1-mesa-dev libgl1-mesa-dri libx11-dev libxcursor-dev libxrandr-dev libxinerama-dev libxi-dev libxxf86vm-dev" \
			"gcc pkgconf-pkg-config mesa-libGL-devel libX11-devel libXcursor-devel libXrandr-devel libXinerama-devel libXi-devel libXxf86vm-devel" \
			"gcc pkgconf mesa libx11 libxcursor libxrandr libxinerama libxi libxxf86vm"
	fi
}

# conda NAME VERSION [PATH]: installs a program from conda-forge into .tools. PATH is its place in the package, if not bin/NAME.
conda() {
	echo "Installing $1 $2 from conda-forge into .tools"
	micromamba create -q -y -p "$tools/$1" --override-channels -c conda-forge "$1=$2" >/dev/null || return
	mkdir -p "$tools/bin"
	program=${3:-bin/$1}
	ln -sf "$tools/$1/$program" "$tools/bin/${program##*/}"
}

# forge NAME VERSION: installs a program that is missing from conda-forge, or without micromamba, from the system.
forge() {
	if have "$1"; then
		return
	elif have micromamba; then
		conda "$1" "$2"
	else
		system "$1" "$1" "$1" "$1" || { echo "Or install micromamba, through which $1 is then fetched." >&2; return 1; }
	fi
}

# go_tool PACKAGE VERSION: builds a tool into .tools, apart from go.mod.
go_tool() {
	if ! go version -m "$tools/bin/${1##*/}" 2>/dev/null | grep -q "^[[:space:]]mod.*[[:space:]]v$2[[:space:]]"; then
		echo "Installing ${1##*/} $2 into .tools"
		CGO_ENABLED=0 GOBIN=$tools/bin GOOS='' GOARCH='' go install "$1@v$2"
	fi
}

deb() {
	window
	go_tool github.com/goreleaser/nfpm/v2/cmd/nfpm 2.43.0
}

windows() {
	have x86_64-w64-mingw32-gcc || system gcc-mingw-w64-x86-64-win32 mingw64-gcc mingw-w64-gcc mingw-w64
	have zip || system zip zip zip zip
}

tests() {
	have tmux || system tmux tmux tmux tmux
}

# Some scenarios run an agent inside an editor, a container, or another program's terminal.
conformance() {
	tests
	have vim || system vim vim-enhanced vim vim
	have script || system bsdutils util-linux-script util-linux
	have bwrap || system bubblewrap bubblewrap bubblewrap
	have screen || system screen screen screen screen
	forge zellij 0.43
}

# The tests start an sshd of their own on loopback. The marker keeps Debian from starting the system's.
sshd() {
	[ ! -x /usr/sbin/sshd ] || return 0
	debian openssh-client
	echo "Creating /etc/ssh/sshd_not_to_be_run, so that installing sshd opens no port"
	as_root touch /etc/ssh/sshd_not_to_be_run
	debian openssh-server
}

e2e() {
	deb
	tests
	sshd
	# Not every release of Debian has these three.
	forge micropython 1.28 || echo "The tests of the board will be skipped." >&2
	forge ntfy 2.21 || echo "The test of ntfy will be skipped." >&2
	have pwsh || conda powershell 7 powershell/pwsh || echo "The tests of PowerShell will be skipped." >&2
	forge zellij 0.43 || echo "The test of Zellij will be skipped." >&2
	debian procps desktop-file-utils zsh fish tcsh libgl1-mesa-dri xvfb xterm openbox dunst xdotool dbus xfce4-panel xfconf fonts-dejavu-core sway foot \
		kitty konsole gnome-terminal dbus-x11 screen
}

# MicroPython for the RP2040, an emulator of that chip, and OpenSCAD for the case.
board() {
	debian make cmake gcc libc6-dev python3 xz-utils debian-archive-keyring gcc-arm-none-eabi libnewlib-arm-none-eabi libstdc++-arm-none-eabi-newlib openscad
	"${tools%/*}/hardware/boardtest/rp2040/build.sh" "$tools/rp2040"
	have npm || system npm
	emulator=1.4.1
	grep -qs "\"version\": \"$emulator\"" "$tools/rp2040/node_modules/rp2040js/package.json" && return
	echo "Installing rp2040js $emulator from npm into .tools"
	npm install --prefix "$tools/rp2040" --ignore-scripts --no-audit --no-fund --loglevel error "rp2040js@$emulator"
}

# The scripts that run inside CLIs are checked against those CLIs' own types.
typescript() {
	pins="typescript@7.1.2 @biomejs/biome@2.6.11 @types/node@24.19.3 @opencode-ai/sdk@1.19.3 @earendil-works/pi-coding-agent@1.10.0"
	[ "$(cat "$tools/typescript/pins" 2>/dev/null)" != "$pins" ] || return 0
	have npm || system npm npm npm node
	echo "Installing $pins from npm into .tools"
	mkdir -p "$tools/typescript"
	# shellcheck disable=SC2086 # the list is meant to split
	npm install --prefix "$tools/typescript" --ignore-scripts --no-audit --no-fund --loglevel error $pins
	echo "$pins" >"$tools/typescript/pins"
}

lint() {
	window
	have shellcheck || system shellcheck ShellCheck shellcheck shellcheck
	forge ruff 0.16
	forge mypy 2.3
	typescript
	if have micromamba; then # building these takes minutes
		[ -x "$tools/bin/golangci-lint" ] || conda golangci-lint 2.12.2
		forge actionlint 1.7.12
	else
		go_tool github.com/golangci/golangci-lint/v2/cmd/golangci-lint 2.12.2
		go_tool github.com/rhysd/actionlint/cmd/actionlint 1.7.12
	fi
}

case ${1-} in
window) window ;;
test) tests ;;
conformance) conformance ;;
e2e) e2e ;;
pictures) e2e; debian fonts-wqy-microhei ;; # the demo has a Chinese title
board) board ;;
case-picture) debian openscad xvfb xauth libgl1-mesa-dri ;;
lint) lint ;;
deb) deb ;;
windows) windows ;;
wine) windows; debian clang; have npm || system npm npm npm node ;;
root) debian mmdebstrap debian-archive-keyring bubblewrap uidmap ;;
fyne) go_tool fyne.io/tools/cmd/fyne 1.7.4 ;;
*) echo "usage: $0 window|test|conformance|e2e|board|case-picture|pictures|lint|deb|windows|wine|root|fyne" >&2; exit 2 ;;
esac
