# Both always run, since deleting or renaming any file can break a setup.
- id: ocdoctor
  name: ocdoctor
  description: Check the opencode setup that this commit would make. Builds ocdoctor with Rust.
  entry: ocdoctor check --staged
  language: rust
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: ocdoctor-system
  name: ocdoctor
  description: Check the opencode setup that this commit would make. Uses the ocdoctor on PATH.
  entry: ocdoctor check --staged
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
