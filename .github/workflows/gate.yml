name: Gate

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  release-gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: rustup toolchain install 1.95 --profile minimal --component rustfmt,clippy --target aarch64-unknown-linux-gnu && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - uses: taiki-e/install-action@v2
        with:
          tool: just,cargo-nextest,cargo-deny,cargo-deb
      - name: Install cargo-zigbuild and Zig
        run: pip install cargo-zigbuild ziglang
      - name: Install the wallets and Hermes
        run: bash .ci/install >>"$GITHUB_PATH"
      - name: Check for advisories
        run: just advisories
      # GROCY_IMAGE is not set, so this pulls the image that compose/compose.yaml pins.
      - name: Pass the gate and package
        run: just release
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist/

  newest-grocy:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      # 4.7.1
      GROCY_IMAGE: lscr.io/linuxserver/grocy@sha256:e4e34a0a84f407b1bcd2c3b6cd1999bf99bcad1defa8847adea7dc82a9cd6b8c
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: rustup toolchain install 1.95 --profile minimal --component rustfmt,clippy && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - uses: taiki-e/install-action@v2
        with:
          tool: cargo-nextest
      - name: Install the wallets and Hermes
        run: bash .ci/install >>"$GITHUB_PATH"
      - name: Run the scenarios
        run: docker pull "$GROCY_IMAGE" && cargo harness e2e --prefix /api
