name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.command }}
    runs-on: ubuntu-latest
    # Debian, whose browsers .ci/run installs, and a fixed Rust, so that a new clippy cannot fail an old commit.
    container: rust:1.96-bookworm
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        command: [.ci/run, npm run check-installs]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      # .ci/run gets Terraform and OpenTofu from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.command == '.ci/run'
        with:
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: |
            /usr/local/cargo/registry
            ~/.npm
            target
          key: ${{ matrix.command }}-${{ hashFiles('Cargo.lock', 'package-lock.json') }}
          restore-keys: ${{ matrix.command }}-
      # In a container, the checkout belongs to another user.
      - run: git config --global --add safe.directory '*'
      - run: ${{ matrix.command }}
