name: Context Budget
description: Fails a pull request that adds too much to every model call, and says what changed in one comment.
branding: { icon: bar-chart-2, color: blue }
inputs:
  max-growth:
    description: The most tokens that a pull request may add to every call.
    default: "500"
  max-warnings:
    description: The most new warnings that it may bring. Empty allows any.
    default: ""
  path:
    description: The project's folder.
    default: .
  comment:
    description: False leaves the report to the job's summary.
    default: "true"
  token:
    description: Writes the comment. It needs the permission pull-requests write.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    # The npm package comes built, and the repository does not.
    - run: cd "$GITHUB_ACTION_PATH/../.." && { test -f dist/action.js || npm ci --no-audit --no-fund; }
      shell: bash
    - run: node "$GITHUB_ACTION_PATH/../../dist/action.js"
      shell: bash
      env:
        MAX_GROWTH: ${{ inputs.max-growth }}
        MAX_WARNINGS: ${{ inputs.max-warnings }}
        PROJECT: ${{ inputs.path }}
        COMMENT: ${{ inputs.comment }}
        TOKEN: ${{ inputs.token }}
