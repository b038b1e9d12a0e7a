name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  python:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --editable '.[dev]'
      - run: python -m pytest

  # The other tests assume a POSIX system. These are the ones that `scripts/test windows` runs under Wine.
  windows:
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12"]
    runs-on: windows-latest
    timeout-minutes: 30
    defaults:
      run:
        shell: cmd
    env:
      PYTHON: python
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: scripts\intently.cmd preview translate Bonjour -l German
      - run: scripts\test.cmd

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: scripts/test lint
      - run: scripts/test coverage
      - run: scripts/test install
      - run: scripts/test locale

  components:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { suite: vscode, programs: "code-server ollama=*=cpu*" }
          - { suite: models, programs: "ollama=*=cpu* llama.cpp=*=cpu*" }
          - { suite: instruct, programs: "ollama=*=cpu*" }
          - { suite: neovim, programs: nvim }
          - { suite: helix, programs: helix }
    name: ${{ matrix.suite }}
    runs-on: ubuntu-latest
    # The suites are written for Debian's Chromium.
    container: node:20-bookworm
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y python3-venv chromium fonts-noto-core tmux
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: components
          create-args: --channel conda-forge ${{ matrix.programs }}
          micromamba-root-path: /opt/micromamba
          init-shell: none
      # At the end of PATH, so that its Node or Python replaces none of ours.
      - run: PATH=$PATH:/opt/micromamba/envs/components/bin scripts/test ${{ matrix.suite }}

  jetbrains-tests:
    runs-on: ubuntu-latest
    # For Debian's IntelliJ jars.
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: >-
          apt-get update && apt-get install -y git python3-venv openjdk-17-jdk xvfb xauth fonts-noto-core
          libintellij-{platform-api,platform-impl,core,utils,extensions}-java
      - uses: actions/checkout@v5
      - uses: gradle/actions/setup-gradle@v5
        with:
          gradle-version: 9.3.1
      - run: scripts/test jetbrains
      - uses: actions/upload-artifact@v4
        with:
          name: jetbrains-screenshots
          path: clients/jetbrains/tests/build/screenshots

  jetbrains-plugin:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 21
      - uses: gradle/actions/setup-gradle@v5
        with:
          gradle-version: 9.3.1
      - run: gradle --project-dir clients/jetbrains :plugin:buildPlugin
      - uses: actions/upload-artifact@v4
        with:
          name: intently-jetbrains
          path: clients/jetbrains/plugin/build/distributions/*.zip
      - run: gradle --project-dir clients/jetbrains :plugin:verifyPlugin
