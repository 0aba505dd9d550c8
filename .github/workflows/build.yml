name: Build

on:
  push:
    branches: [main]
    tags: ["v[0-9]*"]
  pull_request:

permissions:
  contents: read

env:
  RUST: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The linters and the browsers too, on the system whose packages `scripts/install-tools` names.
          - { system: ubuntu-latest, container: "buildpack-deps:bookworm", command: .ci/run }
          - { system: macos-latest, command: cargo test --workspace --locked --no-fail-fast }
          - { system: windows-latest, command: cargo test --workspace --locked --no-fail-fast }
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - uses: dtolnay/rust-toolchain@v1
        with: { toolchain: "${{ env.RUST }}", components: "clippy, rustfmt" }
      - uses: Swatinem/rust-cache@v2
      # Firefox refuses to run as root in another user's home.
      - if: matrix.container
        run: chown root "$HOME"
      - run: ${{ matrix.command }}

  package:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        include:
          # An older glibc than the runner's, so that the program starts on more systems.
          - { system: ubuntu-latest, container: "buildpack-deps:bookworm", targets: x86_64-unknown-linux-gnu }
          - { system: macos-latest, targets: "aarch64-apple-darwin,x86_64-apple-darwin" }
          # The C runtime is built in, since Windows does not come with it.
          - { system: windows-latest, targets: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    env:
      RUSTFLAGS: ${{ matrix.flags }}
      TARGETS: ${{ matrix.targets }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - uses: dtolnay/rust-toolchain@v1
        with: { toolchain: "${{ env.RUST }}", targets: "${{ matrix.targets }}" }
      - name: Build
        run: |
          for target in ${TARGETS//,/ }; do cargo build --release --locked --bin buckler --target "$target"; done
          case $RUNNER_OS in
            macOS) lipo -create target/*-apple-darwin/release/buckler -output target/buckler ;;
            Windows) cp "target/$TARGETS/release/buckler.exe" target ;;
            *) cp "target/$TARGETS/release/buckler" target ;;
          esac
      - name: Check that the tag is the program's version
        run: test "$(target/buckler --version)" = "buckler ${GITHUB_REF_NAME#v}"
      - run: scripts/package target/buckler
      - uses: actions/upload-artifact@v5
        with: { name: "${{ runner.os }}", path: target/archives/*, if-no-files-found: error }

  release:
    needs: [test, package]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with: { merge-multiple: true }
      - run: sha256sum --check ./*.sha256
      - uses: softprops/action-gh-release@v2
        with: { files: buckler-*, fail_on_unmatched_files: true }
