#!/bin/sh
# Starts a Windows desktop under Wine, runs a command beside it, and ends it. It is for the root that e2e-windows.sh makes.
set -eu
export DISPLAY=:0 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LIBGL_ALWAYS_SOFTWARE=1

Xvfb "$DISPLAY" -screen 0 1280x800x24 -nolisten tcp 2>/dev/null &
until xdotool getmouselocation >/dev/null 2>&1; do sleep 0.1; done
wineboot --init >/dev/null 2>&1
# Wine manages the windows itself, on one desktop. A window manager would have its own idea of which is in front.
wine reg add 'HKCU\Software\Wine\Explorer' /v Desktop /d Default >/dev/null 2>&1
wine reg add 'HKCU\Software\Wine\Explorer\Desktops' /v Default /d 1280x800 >/dev/null 2>&1
wineserver --wait
WINEDLLOVERRIDES=mshtml= # mscoree was off only so that Wine would not offer to fetch Mono. PowerShell needs it.
wineserver --persistent
wineboot >/dev/null 2>&1 # so that Windows' own services hold no test's output open
"$@"
