name: sweepplan
description: Plans GPU benchmark and eval jobs, outputs a matrix for each bucket, and verifies a run against its plan.

inputs:
  command:
    description: >-
      plan (the new changelog entries), sweep (what args says), check (findings only), show (the jobs of a stored plan),
      verify (results against a stored plan) or rerun (the jobs that have no result).
    default: 'plan'
  args:
    description: For sweep, a full-sweep or test-config command line. No shell reads it.
    default: ''
  base-ref:
    description: >-
      The revision before the change. If it is empty, or the zeros of a new branch, it is the commit where the change
      left the repository's default branch.
    default: ''
  head-ref:
    description: The revision whose changelog is read. The default is the working tree.
    default: ''
  trim-conc:
    description: Benchmark each setup at its lowest concurrency only.
    default: 'false'
  evals-only:
    description: For plan, check, show and rerun, start no benchmarks.
    default: 'false'
  all-evals:
    description: Start every eval.
    default: 'false'
  allow-removed:
    description: Only warn of a removed or edited old entry.
    default: 'false'
  allow-empty:
    description: Plan no jobs, and not fail, if there is no new entry.
    default: 'false'
  bind-command:
    description: >-
      For plan, check and sweep, the launcher's program that answers for each row. No shell reads it. It is started
      once to check a change, and once to list jobs.
    default: ''
  fingerprint-command:
    description: >-
      For plan, the launcher's program that gives each benchmark its recipe-fingerprint. It runs once, with no shell.
      It cannot be combined with bind-command.
    default: ''
  save-plan:
    description: Also write the jobs to this file, for a later verify.
    default: ''
  plan:
    description: For show, verify and rerun, the file of save-plan, another planner's JSON, or a folder of shards.
    default: ''
  results:
    description: For verify and rerun, a folder or file of results on each line, one for each attempt.
    default: ''
  skip-scenarios:
    description: For show, verify and rerun, the scenarios whose rows are left out, separated by spaces or line breaks.
    default: ''
  config-keys:
    description: >-
      For show and rerun, keep only these configs or patterns, separated by spaces or line breaks. The plan must come
      from save-plan.
    default: ''
  runner-type:
    description: For show and rerun, keep only the jobs on these runner labels, separated by spaces or line breaks.
    default: ''
  no-evals:
    description: For show and rerun, start no evals.
    default: 'false'
  metadata:
    description: For show and rerun, also output the stored plan's changelog-metadata. It fails if the plan has none.
    default: 'false'
  strict:
    description: Fail on a warning too, or in verify on an unexpected result.
    default: 'false'
  pr-number:
    description: The pull request, for the pr-link finding and for skip-queue-pr.
    default: ''
  canary:
    description: Move one cheap benchmark to canary-config.
    default: 'false'
  priority:
    description: Add priorities and queue tokens.
    default: 'false'
  policy:
    description: >-
      For priority, the policy file. The default is configs/ci-priority.yaml in the checkout, which the change itself
      can edit, so give a copy of the base's.
    default: ''
  labels-json:
    description: For priority, the pull request's labels as a JSON list.
    default: ''
  criteria-json:
    description: For priority, the only adjustments that count, as a JSON list.
    default: ''
  shards-dir:
    description: Write the jobs to files in this folder. Each output then lists its files.
    default: ''
  working-directory:
    description: A folder inside the project, or just above it.
    default: '.'
  setup-go:
    description: Install Go if the job has none. A Go that it has is used, and stays the job's.
    default: 'true'

outputs:
  changelog-metadata:
    description: For plan, or with the input metadata, the refs and the new entries, as a JSON object.
    value: ${{ steps.sweepplan.outputs.changelog-metadata }}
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
    # setup-go changes the Go of every later step, so it runs only if there is none.
    - id: go
      shell: bash
      run: command -v go >/dev/null || echo 'missing=true' >>"$GITHUB_OUTPUT"
    - if: inputs.setup-go == 'true' && steps.go.outputs.missing == 'true'
      uses: actions/setup-go@v6
      with:
        go-version: stable
        cache: false
    - id: sweepplan
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/internal/action/run.sh"
      env:
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_BASE_REF: ${{ inputs.base-ref }}
        INPUT_HEAD_REF: ${{ inputs.head-ref }}
        INPUT_TRIM_CONC: ${{ inputs.trim-conc }}
        INPUT_EVALS_ONLY: ${{ inputs.evals-only }}
        INPUT_ALL_EVALS: ${{ inputs.all-evals }}
        INPUT_ALLOW_REMOVED: ${{ inputs.allow-removed }}
        INPUT_ALLOW_EMPTY: ${{ inputs.allow-empty }}
        INPUT_BIND_COMMAND: ${{ inputs.bind-command }}
        INPUT_FINGERPRINT_COMMAND: ${{ inputs.fingerprint-command }}
        INPUT_SAVE_PLAN: ${{ inputs.save-plan }}
        INPUT_PLAN: ${{ inputs.plan }}
        INPUT_RESULTS: ${{ inputs.results }}
        INPUT_SKIP_SCENARIOS: ${{ inputs.skip-scenarios }}
        INPUT_CONFIG_KEYS: ${{ inputs.config-keys }}
        INPUT_RUNNER_TYPE: ${{ inputs.runner-type }}
        INPUT_NO_EVALS: ${{ inputs.no-evals }}
        INPUT_METADATA: ${{ inputs.metadata }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_PR_NUMBER: ${{ inputs.pr-number }}
        INPUT_CANARY: ${{ inputs.canary }}
        INPUT_PRIORITY: ${{ inputs.priority }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_LABELS_JSON: ${{ inputs.labels-json }}
        INPUT_CRITERIA_JSON: ${{ inputs.criteria-json }}
        INPUT_SHARDS_DIR: ${{ inputs.shards-dir }}
