# A tag such as v0.2.0 makes a draft release: one file for each system, and the sheets.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, file: morpion-windows.exe, suffix: .exe }
          - { runner: macos-latest, target: aarch64-apple-darwin, file: morpion-macos-apple-silicon }
          - { runner: macos-latest, target: x86_64-apple-darwin, file: morpion-macos-intel }
          - { runner: ubuntu-latest, target: x86_64-unknown-linux-musl, file: morpion-linux }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      # A school's laptop may not have Microsoft's C runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add ${{ matrix.target }}
      - run: cargo build --release --locked --target ${{ matrix.target }}
      - run: mkdir dist && cp target/${{ matrix.target }}/release/morpion${{ matrix.suffix }} dist/${{ matrix.file }}
      - if: runner.os == 'Linux'
        run: |
          for page in a3 a2 a4-tiles; do dist/morpion-linux sheet --page "$page" -o "dist/sheet-$page.pdf"; done
          cp hardware-notes/70-thymio.rules dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.file }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
