#!/bin/sh
# Install Node and agent CLIs into DIR/bin, at the versions that their drivers pin.
# usage: [VERSION=latest] install.sh DIR [CLI...]      (all CLIs if none is named)
# With VERSION, that version goes into DIR/versions/VERSION/bin, and the pinned ones stay as they are.
set -eu
drivers=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1/bin"
dir=$(cd "$1" && pwd -P)
shift
node=24
tmux=3.6a

pins() { sed -n -E 's/^[[:space:]]*(Package|Runtime): *"(.*)",$/\2/p' "$@"; }

packages=
[ $# -gt 0 ] || packages=$(pins "$drivers"/*.go)
for cli; do
  # A variant, such as codex-embedded, is in its CLI's driver. So is opencode-2, which a run on opencode covers too.
  pin=$(pins "$drivers/${cli%%-*}"*.go 2>/dev/null) || true
  [ -n "$pin" ] || { echo "install: no driver in $drivers pins a CLI named $cli" >&2; exit 2; }
  packages="$packages $pin"
done

if [ ! -x "$dir/bin/node" ]; then
  echo "Installing Node $node into $dir"
  if command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$dir/node" -c conda-forge "nodejs=$node"
    ln -sf ../node/bin/node ../node/bin/npm "$dir/bin/"
  elif command -v npm >/dev/null; then
    npm install --global --prefix "$dir" --no-audit --no-fund --loglevel error --allow-scripts=node "node@$node"
  else
    echo "install: the CLIs need Node; install micromamba or npm, and run this again" >&2
    exit 1
  fi
fi

# A current tmux tells the CLIs of the terminal's colours. Without it, the rig has an older one do so.
if [ ! -x "$dir/bin/tmux" ] && command -v micromamba >/dev/null; then
  echo "Installing tmux $tmux into $dir"
  micromamba create -q -y -p "$dir/tmux" -c conda-forge "tmux=$tmux"
  ln -sf ../tmux/bin/tmux "$dir/bin/"
fi

if [ -n "${VERSION-}" ]; then
  mkdir -p "$dir/versions/$VERSION/bin"
  for shared in node npm tmux; do
    [ ! -x "$dir/bin/$shared" ] || ln -sf "../../../bin/$shared" "$dir/versions/$VERSION/bin/"
  done
  dir=$dir/versions/$VERSION
fi

# usage: from_conda_forge NAME VERSION
from_conda_forge() {
  ! ls "$dir/$1/conda-meta/$1-$2-"*.json >/dev/null 2>&1 || return 0
  command -v micromamba >/dev/null || { echo "install: $1 comes from conda-forge; install micromamba, and run this again" >&2; exit 1; }
  echo "Installing $1 $2 into $dir"
  spec=$1=$2
  [ "$2" != latest ] || spec=$1
  rm -rf "${dir:?}/$1"
  micromamba create -q -y -p "$dir/$1" -c conda-forge "$spec"
  ln -sf "../$1/bin/$1" "$dir/bin/"
}

PATH=$dir/bin:$PATH
for package in $packages; do
  name=${package%@*}
  below=$(grep -h -A1 -F "\"$package\"," "$drivers"/*.go)
  prefix=$dir/$(echo "$below" | sed -n 's/^[[:space:]]*Prefix: *"\(.*\)",$/\1/p')
  grep -q "Runtime: *\"$package\"" "$drivers"/*.go || package=$name@${VERSION:-${package##*@}}
  scripts=--allow-scripts=$name
  case $below in
  *CondaForge*)
    from_conda_forge "$name" "${package##*@}"
    continue
    ;;
  *NoScripts*) scripts=--ignore-scripts ;;
  esac
  grep -qs "\"version\": *\"${package##*@}\"" "$prefix/lib/node_modules/$name/package.json" && continue
  echo "Installing $package into $prefix"
  # Grok's script also installs it into its home, which must not be the person's.
  GROK_HOME=$dir/unused npm install --global --prefix "$prefix" --no-audit --no-fund --loglevel error "$scripts" "$package"
  rm -rf "$dir/unused"
done
