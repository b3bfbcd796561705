#!/bin/sh
# Makes han.ttf from Debian's fonts-droid-fallback. It needs python3-fonttools.
# Of ASCII it keeps only the space, which Fyne takes from the font of the character before it.
set -eu
source=${1:-/usr/share/fonts-droid-fallback/truetype/DroidSansFallback.ttf}
/usr/bin/python3 -m fontTools.subset "$source" --output-file="$(dirname "$0")/han.ttf" \
	--unicodes=20,3000-30FF,3100-312F,4E00-9FFF,F900-FAFF,FE30-FE4F,FF00-FFEF \
	--no-hinting --layout-features= --drop-tables+=vhea,vmtx --name-IDs='*'
