# A tag vVERSION makes a draft release. Started by hand, this only builds and tries the files.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - name: Compare the tag with Cargo.toml
        if: github.ref_type == 'tag'
        run: |
          source scripts/common.sh
          [[ $GITHUB_REF_NAME == "v$version" ]] || fail "the tag must be v$version"
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install "maturin>=1.9,<2"
      - name: Build
        run: |
          source scripts/common.sh
          scripts/release --wheel "dist/v$version"
          here=$(pwd -W 2>/dev/null || pwd)
          echo "GOAPI_NAMES_RELEASES=file:///${here#/}/dist" >>"$GITHUB_ENV"
          echo '{"swagger": "2.0", "paths": {}, "definitions": {"com.example.Cart": {}}}' >dist/sample.json
      - name: Install the archive, and check a document with it
        uses: ./
        with:
          args: --strict sample.json
          working-directory: dist
          sarif-file: sample.sarif
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/v*/*
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes "$GITHUB_REF_NAME"/*
