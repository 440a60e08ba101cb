# Copy this to .github/workflows/kleene.yml. Kleene is in no registry, so set two repository variables:
# KLEENE_GIT_URL, a git URL of Kleene that the runner can read, and KLEENE_REV, the hash of the commit to build.
name: Kleene

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
      # For the upload only.
      actions: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/cache/restore@v4
        id: cache
        with:
          path: ~/.cargo/bin/kleene
          key: kleene-${{ runner.os }}-${{ runner.arch }}-${{ vars.KLEENE_REV }}
      - name: Build Kleene
        if: steps.cache.outputs.cache-hit != 'true'
        env:
          KLEENE_GIT_URL: ${{ vars.KLEENE_GIT_URL }}
          KLEENE_REV: ${{ vars.KLEENE_REV }}
        run: |
          rustup toolchain install stable --profile minimal
          cargo +stable install --locked --git "${KLEENE_GIT_URL:?}" --rev "${KLEENE_REV:?}" kleene
      # Saved at once: actions/cache would save nothing in a job that findings fail.
      - uses: actions/cache/save@v4
        if: steps.cache.outputs.cache-hit != 'true'
        with:
          path: ~/.cargo/bin/kleene
          key: ${{ steps.cache.outputs.cache-primary-key }}

      - name: Annotate the findings, and fail on an error
        id: check
        run: kleene check --format github

      # The rest is for code scanning. Remove it if the repository does not have that turned on.
      - name: Write SARIF
        id: sarif
        if: ${{ !cancelled() && steps.check.outcome != 'skipped' }}
        # Status 1 means findings, and 2 that Kleene could not run.
        run: kleene check --format sarif >"$RUNNER_TEMP/kleene.sarif" || [ $? = 1 ]
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.sarif.outcome == 'success' }}
        with:
          sarif_file: ${{ runner.temp }}/kleene.sarif
          category: kleene
