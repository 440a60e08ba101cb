# Builds a binary, a wheel and a .vsix for each platform. A tag such as v0.1.0 also puts them in a draft release.
# Nothing goes to a registry.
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
  version:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    outputs:
      version: ${{ steps.read.outputs.version }}
      rust: ${{ steps.read.outputs.rust }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check that the crates, the extension and the tag have one version
        id: read
        shell: python
        run: |
          import json, os, pathlib, sys, tomllib

          package = tomllib.loads(pathlib.Path("Cargo.toml").read_text())["workspace"]["package"]
          version = package["version"]
          extension = json.loads(pathlib.Path("editors/vscode/package.json").read_text())["version"]
          if extension != version:
              sys.exit(f"The crates are {version}, but the extension is {extension}.")
          if os.environ["GITHUB_REF_TYPE"] == "tag" and os.environ["GITHUB_REF_NAME"] != f"v{version}":
              sys.exit(f"The crates are {version}, but the tag is {os.environ['GITHUB_REF_NAME']}.")
          with open(os.environ["GITHUB_OUTPUT"], "a") as output:
              print(f"version={version}\nrust={package['rust-version']}", file=output)

  build:
    name: ${{ matrix.platform }}
    needs: version
    strategy:
      fail-fast: false
      matrix:
        # Each is built on its own kind of machine, so that it can be run. `platform` is VS Code's name for it.
        include:
          - { platform: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { platform: darwin-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64, runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { platform: win32-arm64, runner: windows-11-arm, target: aarch64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      NAME: kleene-${{ needs.version.outputs.version }}-${{ matrix.platform }}
      BINARY: ${{ startsWith(matrix.platform, 'win32') && 'kleene.exe' || 'kleene' }}
      PLATFORM: ${{ matrix.platform }}
      # So that the binary starts without the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      CARGO_TARGET_AARCH64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: 22

      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: ${{ needs.version.outputs.rust }}
          # On Linux, builds in a container with glibc 2.28, which is what VS Code needs too.
          manylinux: ${{ runner.os == 'Linux' && '2_28' || 'off' }}
          args: --release --out wheels

      - name: Take the binary from the wheel, and run it
        run: |
          python -m pip install --no-index --target installed wheels/*.whl
          mkdir dist "$NAME"
          cp wheels/*.whl dist
          cp "installed/bin/$BINARY" LICENSE README.md "$NAME"
          python .ci/smoke.py "$PWD/$NAME/$BINARY"

      - name: Pack the binary
        run: |
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile --create "dist/$NAME.zip" "$NAME"
          else
            tar -czf "dist/$NAME.tar.gz" "$NAME"
          fi

      - name: Pack the extension
        working-directory: editors/vscode
        run: |
          npm ci --ignore-scripts
          npm run package -- --server "../../$NAME/$BINARY" --target "$PLATFORM" --out "../../dist/$NAME.vsix"

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Make a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum kleene-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes kleene-* SHA256SUMS
