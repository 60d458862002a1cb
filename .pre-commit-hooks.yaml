# A change in one file can break a name in another, so both hooks check the whole repository, also when a commit only
# deletes files.
- id: goapi-names
  name: goapi-names
  description: Check the OpenAPI of Go types, generated maps, documents and CRDs
  language: script
  entry: scripts/pre-commit check
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: goapi-names-system
  name: goapi-names
  description: The same check, with the goapi-names that is on PATH
  language: system
  entry: goapi-names check
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
