name: ocdoctor
description: Check a repository's opencode setup, and annotate what is wrong
inputs:
  strict:
    description: Fail on warnings too
    default: "false"
  working-directory:
    description: The folder in which opencode is started
    default: .
  base:
    description: A fetched revision. If it is given, the job also fails when anything became more permitted since
    default: ""
runs:
  using: composite
  steps:
    - name: Build ocdoctor, unless it is installed
      shell: bash
      run: command -v ocdoctor || cargo install --locked --path "$GITHUB_ACTION_PATH"
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        STRICT: ${{ inputs.strict == 'true' && '--strict' || '' }}
      run: ocdoctor check --project --format github $STRICT
    - name: Compare permissions
      if: inputs.base != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
      run: ocdoctor diff --project --no-new-access --format markdown -- "$BASE" >> "$GITHUB_STEP_SUMMARY"
