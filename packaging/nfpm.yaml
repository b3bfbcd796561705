# package.sh runs nfpm in a folder that holds the staged files under usr.
name: agentdeck
arch: ${ARCH}
version: ${VERSION}
section: devel
maintainer: The AgentDeck authors
license: MIT AND OFL-1.1 AND Apache-2.0
description: |-
  See which of your AI coding CLIs needs you
  AgentDeck sits in the tray, shows who is running, who is done and who is
  waiting for you, and takes you to that terminal in one press.
depends:
  - libc6 (>= 2.34)
  - libgl1
  - libx11-6
  # The window loads these as it opens.
  - libxcursor1
  - libxi6
  - libxinerama1
  - libxrandr2
  - libxxf86vm1
recommends:
  - tmux (>= 3.2)
contents:
  - src: usr
    dst: /usr
    type: tree
