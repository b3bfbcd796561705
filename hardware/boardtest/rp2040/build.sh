#!/bin/sh
# Builds MicroPython for the RP2040 from Debian 13's sources, as FOLDER/micropython.bin. It installs nothing on the system.
# It uses this system's Debian mirror, or the one that DEBIAN_MIRROR names.
# usage: build.sh FOLDER
set -eu
mkdir -p "$1"
out=$(cd "$1" && pwd)
recipe=$(cksum <"$0")
[ "$(cat "$out/recipe" 2>/dev/null)" != "$recipe" ] || exit 0
echo "Building MicroPython for the RP2040 from Debian's sources into $1; this takes a few minutes, once."

work=$out/work
rm -rf "$work"
mkdir -p "$work/lists/partial" "$work/cache/archives/partial" "$work/parts"
cd "$work"
export GIT_CEILING_DIRECTORIES="$out" # or MicroPython takes its version from the repository around it

# quietly COMMAND...: shows a command's output only if it fails.
quietly() { "$@" >"$work/log" 2>&1 || { tail -n 40 "$work/log" >&2; return 1; }; }

# own_apt ARG...: apt-get with lists of its own, which checks Debian's signatures as usual.
own_apt() {
	quietly apt-get -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/parts" \
		-o "Dir::State::Lists=$work/lists" -o "Dir::State::status=$work/status" -o "Dir::Cache=$work/cache" "$@"
}

# shellcheck disable=SC2016 # apt expands it
mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)}
[ -n "$mirror" ] || { echo "This system has no Debian mirror; set DEBIAN_MIRROR to the address of one." >&2; exit 1; }
for type in deb deb-src; do
	echo "$type [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main"
done >sources.list
: >status
own_apt update
own_apt download pico-sdk-source tinyusb-source
own_apt source --download-only micropython

# Debian's MicroPython has empty submodules. Two are packaged apart, and the firmware needs none of the others.
mkdir source
tar -xf micropython_*.orig.tar.* -C source --strip-components 1
for library in pico-sdk tinyusb; do
	dpkg-deb -x "$library"-source_*.deb unpacked
	rm -rf "source/lib/$library"
	mv "unpacked/usr/src/$library" "source/lib/$library"
done
cd source
touch lib/micropython-lib/README.md
sed -i '/^require(/d' ports/rp2/boards/manifest.py
sed -i 's/^set(MICROPY_SSL_MBEDTLS ON)/set(MICROPY_SSL_MBEDTLS OFF)/; /mbedtls_port\.c/d; /micropy_lib_mbedtls/d' ports/rp2/CMakeLists.txt
sed -i -E 's/^(#define MICROPY_(SSL_MBEDTLS|PY_SSL|PY_HASHLIB_SHA1|PY_CRYPTOLIB) +)\(1\)/\1(0)/' ports/rp2/mpconfigport.h

jobs=${JOBS:-$(nproc)}
quietly make -C mpy-cross -j "$jobs"
quietly cmake -S ports/rp2 -B build -DMICROPY_BOARD=RPI_PICO -DPICO_NO_PICOTOOL=1
quietly make -C build -j "$jobs"
arm-none-eabi-objcopy -O binary build/firmware.elf "$out/micropython.bin"

cd "$out"
rm -rf "$work"
echo "$recipe" >recipe
