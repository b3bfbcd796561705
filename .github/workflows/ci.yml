name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
      - name: Allow the namespaces in which real CLIs are isolated
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # The other packages' tests need Linux's terminals, D-Bus or X11.
  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go vet ./... # with cgo, and so with the window and the menu bar
      - run: xargs go test . <packaging/portable.txt

  package:
    if: github.ref_type == 'tag'
    needs: [linux, portable]
    strategy:
      matrix:
        include: # the oldest Ubuntu, for the oldest glibc
          - { os: ubuntu-22.04, arch: amd64, kinds: deb tar server windows }
          - { os: ubuntu-22.04-arm, arch: arm64, kinds: deb tar server windows }
          - { os: macos-15, arch: amd64, kinds: macos }
          - { os: macos-15, arch: arm64, kinds: macos }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make package
        env:
          KINDS: ${{ matrix.kinds }}
          GOARCH: ${{ matrix.arch }}
          GOFLAGS: -trimpath
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}-${{ matrix.arch }}
          path: dist

  release:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
          path: dist
      - name: Write the Homebrew formula and the Scoop manifest for all the downloads
        run: packaging/manifests.sh dist "${GITHUB_REF_NAME#v}"
        env:
          RELEASE_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
      - run: sha256sum agentdeck* >SHA256SUMS
        working-directory: dist
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
