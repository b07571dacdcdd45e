# NOT RUN: this workflow has never been run, and nothing of Tagalong has yet been built on macOS.
name: Release packages

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  linux-and-windows:
    runs-on: ubuntu-latest
    # The scripts install Debian's packages, and the binaries need a C library no older than this one.
    container: rust:1.96-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: apt-get update && apt-get install -y --no-install-recommends python3-venv
      - run: release/windows/setup
      - run: hosts/release
      - run: hosts/conformance/try-release target/dist
      - run: TAGALONG=$PWD/target/release/tagalong release/windows/test target/windows/x86_64-pc-windows-gnu/release
      - uses: actions/upload-artifact@v4
        with:
          name: linux-and-windows
          path: target/dist/*

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup toolchain install 1.96.0 --profile minimal && rustup default 1.96.0
      - run: cargo test --locked
      - run: hosts/release
      - run: TAGALONG=$PWD/target/release/tagalong hosts/conformance/run --host rust
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: target/dist/*-darwin.tar.gz
