name: tfpeel review
description: Says what a pull request would create, change and destroy in every environment, with no credentials.

inputs:
  base:
    description: The revision to compare with. By default it is the first parent of the pull request's merge commit.
    default: ""
  fail-on:
    description: With "destroy", the job fails unless nothing is destroyed or replaced. With "", it fails only for new errors.
    default: destroy
  download-for-forks:
    description: With "true", the modules that a fork's branch names are downloaded too. A stranger then chooses which addresses the runner fetches.
    default: "false"
  token:
    description: The token that writes the comment. With "", or with no right to write, there is no comment.
    default: ${{ github.token }}

outputs:
  status:
    description: The exit status of tfpeel review.
    value: ${{ steps.review.outputs.status }}

# Values reach the script through the environment, never as text in a command.
runs:
  using: composite
  steps:
    - id: key
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/.ci/action" key
    - id: program
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/tfpeel/bin
        key: tfpeel-${{ runner.os }}-${{ runner.arch }}-${{ steps.key.outputs.source }}
    - if: steps.program.outputs.cache-hit != 'true'
      uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - if: steps.program.outputs.cache-hit != 'true'
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/.ci/action" build
    # Each cache is saved before the review, since a job that fails saves none at its end.
    - if: steps.program.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/tfpeel/bin
        key: ${{ steps.program.outputs.cache-primary-key }}
    - id: modules
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/tfpeel/cache
        key: tfpeel-modules-${{ hashFiles('**/*.tf', '**/*.tofu', '**/*.hcl') }}
        restore-keys: tfpeel-modules-
    - shell: bash
      run: sh "$GITHUB_ACTION_PATH/.ci/action" download
      env:
        BASE: ${{ inputs.base }}
        DOWNLOAD_FOR_FORKS: ${{ inputs.download-for-forks }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
    - if: steps.modules.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/tfpeel/cache
        key: ${{ steps.modules.outputs.cache-primary-key }}
    - id: review
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/.ci/action" review
      env:
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        TOKEN: ${{ inputs.token }}
