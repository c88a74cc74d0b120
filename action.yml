name: sweepplan
description: Plans GPU benchmark and eval jobs, and outputs a matrix for each bucket.

inputs:
  command:
    description: plan (the new changelog entries), sweep (what args says), or check (findings only).
    default: 'plan'
  args:
    description: For sweep, a full-sweep or test-config command line. No shell reads it.
    default: ''
  base-ref:
    description: The revision before the change. The default is the fork from the default branch.
    default: ''
  head-ref:
    description: The revision whose changelog is read. The default is the working tree.
    default: ''
  trim-conc:
    description: Benchmark each recipe at its lowest concurrency only.
    default: 'false'
  evals-only:
    description: Start no benchmarks.
    default: 'false'
  all-evals:
    description: Start every eval.
    default: 'false'
  allow-removed:
    description: Only warn of a removed or edited old entry.
    default: 'false'
  strict:
    description: Fail on a warning too.
    default: 'false'
  pr-number:
    description: The pull request, for the pr-link finding and for skip-queue-pr.
    default: ''
  canary:
    description: Move one cheap benchmark to canary-config.
    default: 'false'
  priority:
    description: Add priorities and queue tokens, by configs/ci-priority.yaml.
    default: 'false'
  labels-json:
    description: For priority, the pull request's labels as a JSON list.
    default: ''
  shards-dir:
    description: Write the jobs to files in this folder. Each output then lists its files.
    default: ''
  working-directory:
    description: A folder inside the project.
    default: '.'
  setup-go:
    description: Install Go first. Set it to false if the job has Go 1.23 or later.
    default: 'true'

outputs:
  canary-config:
    description: The benchmark to run first, if canary is true, as a JSON list.
    value: ${{ steps.sweepplan.outputs.canary-config }}
  single-node-config:
    description: Single-node benchmarks, as a JSON list.
    value: ${{ steps.sweepplan.outputs.single-node-config }}
  eval-config:
    description: Single-node evals, as a JSON list.
    value: ${{ steps.sweepplan.outputs.eval-config }}
  multi-node-config:
    description: Multi-node benchmarks, as a JSON list.
    value: ${{ steps.sweepplan.outputs.multi-node-config }}
  multi-node-eval-config:
    description: Multi-node evals, as a JSON list.
    value: ${{ steps.sweepplan.outputs.multi-node-eval-config }}
  agentic-config:
    description: Single-node agentic benchmarks, as a JSON list.
    value: ${{ steps.sweepplan.outputs.agentic-config }}
  agentic-eval-config:
    description: Single-node agentic evals, as a JSON list.
    value: ${{ steps.sweepplan.outputs.agentic-eval-config }}
  multi-node-agentic-config:
    description: Multi-node agentic benchmarks, as a JSON list.
    value: ${{ steps.sweepplan.outputs.multi-node-agentic-config }}
  multi-node-agentic-eval-config:
    description: Multi-node agentic evals, as a JSON list.
    value: ${{ steps.sweepplan.outputs.multi-node-agentic-eval-config }}

runs:
  using: composite
  steps:
    - if: inputs.setup-go == 'true'
      uses: actions/setup-go@v5
      with:
        go-version: stable
        cache: false
    - id: sweepplan
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/internal/action/run.sh"
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_BASE_REF: ${{ inputs.base-ref }}
        INPUT_HEAD_REF: ${{ inputs.head-ref }}
        INPUT_TRIM_CONC: ${{ inputs.trim-conc }}
        INPUT_EVALS_ONLY: ${{ inputs.evals-only }}
        INPUT_ALL_EVALS: ${{ inputs.all-evals }}
        INPUT_ALLOW_REMOVED: ${{ inputs.allow-removed }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_PR_NUMBER: ${{ inputs.pr-number }}
        INPUT_CANARY: ${{ inputs.canary }}
        INPUT_PRIORITY: ${{ inputs.priority }}
        INPUT_LABELS_JSON: ${{ inputs.labels-json }}
        INPUT_SHARDS_DIR: ${{ inputs.shards-dir }}
