# Copy this to .github/workflows/kleene.yml. Kleene is in no registry, so set two repository variables:
# KLEENE_GIT_URL, a git URL of Kleene that the runner can read, and KLEENE_REV, the hash of the commit to build.
#
# The job fails on an error or a warning. If the project has some already, record them once and commit both files,
# so that only new ones fail it:
#
#   kleene check --write-baseline .kleene-baseline.json
#   printf '\nbaseline: .kleene-baseline.json\n' >> .kleene.yaml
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

      - name: Annotate the new findings, and fail on an error or a warning
        id: check
        run: kleene check --format github --fail-on warning
      # GitHub keeps only 10 errors, 10 warnings and 10 notices of a step as annotations.
      - name: List every new error and warning
        if: ${{ !cancelled() && steps.check.outcome == 'failure' }}
        run: kleene check --format concise --show warning || [ $? = 1 ]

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
