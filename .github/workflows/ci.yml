name: CI

on:
  push:
  pull_request:
  workflow_dispatch:
  schedule:
    # Monthly: nothing is pinned, so a new library release can break a lesson. GitHub stops a
    # schedule after 60 days with no activity in the repository; enable it again under Actions.
    - cron: "17 5 1 * *"

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: python:3.13-bookworm # Debian, whose Chromium installs with apt
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v2 # so that .ci/run checks environment.yml too
        with:
          init-shell: none
      - run: .ci/run

  # The README's two commands, as a learner types them.
  learner:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - run: pipx install uv
      - run: uv run coursekit --copy-only
      - run: env -u CI uv run pytest # tests that need more than the default install may skip
        shell: bash
