name: goapi-names
description: Check the OpenAPI of Kubernetes-style Go APIs, and annotate what will break
branding:
  icon: check-circle
  color: blue

inputs:
  args:
    description: PATHs and flags for `goapi-names check`, split at white space
    default: ""
  working-directory:
    description: Where to run
    default: "."
  sarif-file:
    description: Also write a SARIF log to this file, relative to the working directory
    default: ""

runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "${GITHUB_ACTION_PATH//\\//}/scripts/action"
