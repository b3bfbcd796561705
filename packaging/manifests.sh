#!/bin/sh
# Writes a Homebrew formula and a Scoop manifest into DIST, for those of a version's downloads that are there.
# RELEASE_URL is where the downloads will be. Without it, they name the files in DIST, which is enough to try them.
# usage: [RELEASE_URL=https://…] packaging/manifests.sh DIST VERSION
set -eu
dist=$(cd "$1" && pwd)
version=$2
base=${RELEASE_URL:-file://$dist}
homepage=${base%/releases/*}
description="Shows which AI coding agent needs you, and takes you there"
license=MIT

checksum() { { sha256sum "$dist/$1" 2>/dev/null || shasum -a 256 "$dist/$1"; } | cut -d ' ' -f 1; }

# brew_system BLOCK PREFIX SUFFIX: the formula's block for one system, if it has a download.
brew_system() {
	downloads=$(for pair in arm:arm64 intel:amd64; do
		file=$2${pair#*:}$3
		[ ! -e "$dist/$file" ] || printf '    on_%s do\n      url "%s"\n      sha256 "%s"\n    end\n' "${pair%:*}" "$base/$file" "$(checksum "$file")"
	done)
	[ -z "$downloads" ] || printf '  %s do\n%s\n  end\n\n' "$1" "$downloads"
}

# On Linux it is the static build, since Homebrew has its own libraries. On macOS, Homebrew unpacks into the bundle.
formula() {
	systems=$(
		brew_system on_macos "agentdeck_${version}_macos_" .zip
		brew_system on_linux "agentdeck-server_${version}_linux_" .tar.gz
	)
	[ -z "$systems" ] || cat >"$dist/agentdeck.rb" <<END
class Agentdeck < Formula
  desc "$description"
  homepage "$homepage"
  version "$version"
  license "$license"

$systems

  def install
    if OS.mac?
      generate_completions_from_executable(buildpath/"Contents/MacOS/agentdeck", "completion")
      (prefix/"AgentDeck.app").install "Contents"
      %w[agentdeck agentdeck-hook].each do |name|
        bin.write_exec_script opt_prefix/"AgentDeck.app/Contents/MacOS"/name
        chmod 0755, bin/name
      end
    else
      bin.install "bin/agentdeck", "bin/agentdeck-hook"
      doc.install Dir["share/doc/agentdeck/*"]
      generate_completions_from_executable(bin/"agentdeck", "completion")
    end
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/agentdeck --version")
    system bin/"agentdeck-hook", "--help"
  end
end
END
}

scoop() {
	architectures=$(for pair in 64bit:amd64 arm64:arm64; do
		file=agentdeck_${version}_windows_${pair#*:}.zip
		[ ! -e "$dist/$file" ] || printf '        "%s": {"url": "%s", "hash": "%s"},\n' "${pair%:*}" "$base/$file" "$(checksum "$file")"
	done)
	[ -z "$architectures" ] || cat >"$dist/agentdeck.json" <<END
{
    "version": "$version",
    "description": "$description",
    "homepage": "$homepage",
    "license": "$license",
    "architecture": {
${architectures%,}
    },
    "extract_dir": "AgentDeck",
    "env_add_path": ".",
    "shortcuts": [["agentdeckw.exe", "AgentDeck"]],
    "suggest": {"panes": "psmux"}
}
END
}

formula
scoop
