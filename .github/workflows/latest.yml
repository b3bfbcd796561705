# The CLIs change every few days. This finds out before a user does.
name: Latest CLIs

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  conformance:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        cli: [claude, codex, copilot, gemini, opencode, pi]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
      - name: Allow the namespaces in which real CLIs are isolated
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make conformance CLIS=${{ matrix.cli }} VERSION=latest
