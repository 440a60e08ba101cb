# Both hooks check the whole project on every commit. A change to one file can break another, and so can a deletion,
# for which pre-commit passes no file name.
- id: kleene
  name: kleene
  description: Builds Kleene, then checks the files that steer coding agents.
  entry: kleene check
  # pip builds the wheel of pyproject.toml. `rust` would run `cargo install --path .`, which refuses a virtual manifest.
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: kleene-system
  name: kleene
  description: Checks the files that steer coding agents, with the kleene on PATH.
  entry: kleene check
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
