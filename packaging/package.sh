#!/bin/sh
# Builds packages into $DIST, or dist/. With no kind named, it builds all that this system can.
# usage: packaging/package.sh [deb] [tar] [server] [windows] [macos]
set -eu
umask 022
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${DIST:=$root/dist}"
dist=$(cd "$DIST" && pwd)
cd "$root"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
arch=$(go env GOARCH)

# The tag v1.2.0 gives 1.2.0, and three commits later, 1.2.0+3.gabc1234.
version=$(git describe --tags --match 'v[0-9]*' 2>/dev/null || echo "v0.0.0-$(git rev-list --count HEAD)-g$(git rev-parse --short HEAD)")
version=$(echo "$version" | sed -E 's/^v//; s/-([0-9]+)-g([0-9a-f]+)$/+\1.g\2/')
release=agentdeck/app/self.release=$version

# build FILE [VARIABLE=VALUE]...
build() {
	file=$1
	shift
	env "$@" go build -ldflags "-s -w -X $release" -o "$file" .
}

# build_hook FOLDER [VARIABLE=VALUE]...: agentdeck-hook, which never needs cgo.
build_hook() {
	folder=$1
	shift
	env CGO_ENABLED=0 "$@" go build -ldflags "-s -w" -o "$folder/" ./app/agentdeck-hook
}

# native ARGUMENT...: go run for this machine, whatever is being built for.
native() { CGO_ENABLED=0 GOOS='' GOARCH='' go run "$@"; }

icons() { native ./ui/icon/mkicon "$@"; }

licences() {
	mkdir -p "$1"
	cp LICENSE assets/OFL.txt assets/Droid-LICENSE.txt "$1"
}

# completions FOLDER: laid out as below /usr/share.
completions() {
	mkdir -p "$1/bash-completion/completions" "$1/zsh/vendor-completions" "$1/fish/vendor_completions.d"
	native . completion bash >"$1/bash-completion/completions/agentdeck"
	native . completion zsh >"$1/zsh/vendor-completions/_agentdeck"
	native . completion fish >"$1/fish/vendor_completions.d/agentdeck.fish"
}

# Stages the desktop build for Linux, once, as it is laid out below a prefix.
stage() {
	usr=$work/usr
	[ ! -d "$usr" ] || return 0
	build "$usr/bin/agentdeck" CGO_ENABLED=1
	build_hook "$usr/bin"
	install -D -m 644 -t "$usr/share/applications" packaging/agentdeck.desktop
	install -D -m 644 -t "$usr/lib/udev/rules.d" packaging/70-agentdeck.rules
	for size in 32 48 64 128 256 512; do
		set -- "$@" "$size" "$usr/share/icons/hicolor/${size}x$size/apps/agentdeck.png"
	done
	icons "$@"
	completions "$usr/share"
	licences "$usr/share/doc/agentdeck"
}

# tarball NAME FOLDER: its files are in one folder of that name, and belong to root.
tarball() {
	cp -R "$2" "$work/$1"
	tar -C "$work" --owner 0 --group 0 --numeric-owner -czf "$dist/$1.tar.gz" "$1"
}

package_deb() {
	packaging/setup.sh deb
	stage
	(cd "$work" && ARCH=$arch VERSION=$version "$root/.tools/bin/nfpm" package -f "$root/packaging/nfpm.yaml" \
		-t "$dist/agentdeck_${version}_$arch.deb" >/dev/null)
}

package_tar() {
	packaging/setup.sh window
	stage
	tarball "agentdeck_${version}_linux_$arch" "$work/usr"
}

package_server() {
	build "$work/server/bin/agentdeck" CGO_ENABLED=0 GOOS=linux
	build_hook "$work/server/bin" GOOS=linux
	completions "$work/server/share"
	licences "$work/server/share/doc/agentdeck"
	tarball "agentdeck-server_${version}_linux_$arch" "$work/server"
}

# fyne_package ARGUMENT...: packages into $work/source, a copy, since fyne writes to the folder that it is given.
fyne_package() {
	packaging/setup.sh fyne
	rm -rf "$work/source"
	mkdir "$work/source"
	git ls-files -z | tar -cf - --null -T - | tar -C "$work/source" -xf -
	icons 1024 "$work/icon.png"
	(cd "$work/source" && "$root/.tools/bin/fyne" package --icon "$work/icon.png" --app-version "${version%%[-+]*}" "$@")
}

# One exe cannot both print in a terminal and start without one. mingw builds the second for amd64 only.
package_windows() {
	packaging/setup.sh windows
	to=$work/windows/AgentDeck
	build "$to/agentdeck.exe" CGO_ENABLED=0 GOOS=windows
	build_hook "$to" GOOS=windows
	: >"$work/AgentDeck" # or fyne builds twice, and forgets the flags the second time
	(
		GOFLAGS="$(go env GOFLAGS) -ldflags=-s -ldflags=-w -ldflags=-X=$release"
		export GOARCH=amd64 CC=x86_64-w64-mingw32-gcc GOFLAGS
		fyne_package --os windows --executable "$work/AgentDeck"
	)
	mv "$work/AgentDeck" "$to/agentdeckw.exe"
	licences "$to"
	rm -f "$dist/agentdeck_${version}_windows_$arch.zip"
	(cd "$work/windows" && zip -qr "$dist/agentdeck_${version}_windows_$arch.zip" AgentDeck)
}

package_macos() {
	[ "$(uname)" = Darwin ] || { echo "The macOS app can be built only on a Mac." >&2; exit 1; }
	packaging/setup.sh window
	build "$work/agentdeck" CGO_ENABLED=1 MACOSX_DEPLOYMENT_TARGET=12.0
	fyne_package --os darwin --executable "$work/agentdeck" --use-raw-icon
	app=$work/source/AgentDeck.app
	build_hook "$app/Contents/MacOS"
	codesign --force --sign - "$app/Contents/MacOS/agentdeck-hook"
	licences "$app/Contents/Resources"
	# Fyne's list lacks what a tray app needs.
	plutil -replace LSMinimumSystemVersion -string 12.0 "$app/Contents/Info.plist"
	plutil -replace LSApplicationCategoryType -string public.app-category.developer-tools "$app/Contents/Info.plist"
	plutil -insert LSUIElement -bool true "$app/Contents/Info.plist"
	plutil -insert NSAppleEventsUsageDescription -string "AgentDeck brings forward the terminal tab of the agent that needs you." "$app/Contents/Info.plist"
	plutil -insert NSLocalNetworkUsageDescription -string "AgentDeck reaches the hosts and the push server that you have set up." "$app/Contents/Info.plist"
	codesign --force --sign - "$app"
	ditto -c -k --keepParent "$app" "$dist/agentdeck_${version}_macos_$arch.zip"
}

if [ $# = 0 ]; then
	if [ "$(uname)" = Darwin ]; then set -- macos; else set -- deb tar server windows; fi
fi
for kind; do
	case $kind in
	deb | tar | server | windows | macos)
		echo "Packaging $kind $version for $arch into $dist"
		"package_$kind"
		;;
	*) echo "usage: $0 [deb] [tar] [server] [windows] [macos]" >&2; exit 2 ;;
	esac
done
packaging/manifests.sh "$dist" "$version"
