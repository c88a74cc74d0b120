# Runs the new changelog entries of each push to main, one canary first.
name: Changelog sweep

on:
  push:
    branches: [main] # with no paths filter, which sees only the first 300 files of a push

permissions:
  contents: read

jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      canary-config: ${{ steps.plan.outputs.canary-config }}
      single-node-config: ${{ steps.plan.outputs.single-node-config }}
      eval-config: ${{ steps.plan.outputs.eval-config }}
      multi-node-config: ${{ steps.plan.outputs.multi-node-config }}
      multi-node-eval-config: ${{ steps.plan.outputs.multi-node-eval-config }}
      agentic-config: ${{ steps.plan.outputs.agentic-config }}
      agentic-eval-config: ${{ steps.plan.outputs.agentic-eval-config }}
      multi-node-agentic-config: ${{ steps.plan.outputs.multi-node-agentic-config }}
      multi-node-agentic-eval-config: ${{ steps.plan.outputs.multi-node-agentic-eval-config }}
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
          fetch-depth: 0 # the base revision must be there
      - name: Take the base's priority policy, so that a change cannot raise its own
        env:
          BASE: ${{ github.event.before }}
          POLICY: configs/ci-priority.yaml
        run: |
          # A force push leaves the base on no branch. If it is gone, the next step says so.
          git fetch --quiet --no-tags origin "$BASE" || true
          if ! git show "$BASE:$POLICY" > "$RUNNER_TEMP/ci-priority.yaml"; then
            echo "::notice::The base has no priority policy, so this commit's is used."
            cp "$POLICY" "$RUNNER_TEMP/ci-priority.yaml"
          fi
      - id: plan
        uses: ./tools/sweepplan
        with:
          base-ref: ${{ github.event.before }}
          allow-empty: true
          canary: true
          priority: true
          policy: ${{ runner.temp }}/ci-priority.yaml
          save-plan: plan.json
      - uses: actions/upload-artifact@v6
        with:
          name: plan
          path: plan.json
          overwrite: true

  # GitHub drops an output that holds a secret's text, and leaves it empty.
  outputs:
    needs: plan
    runs-on: ubuntu-latest
    steps:
      - env:
          DROPPED: >-
            ${{ needs.plan.outputs.canary-config == '' && 'canary-config' || '' }}
            ${{ needs.plan.outputs.single-node-config == '' && 'single-node-config' || '' }}
            ${{ needs.plan.outputs.eval-config == '' && 'eval-config' || '' }}
            ${{ needs.plan.outputs.multi-node-config == '' && 'multi-node-config' || '' }}
            ${{ needs.plan.outputs.multi-node-eval-config == '' && 'multi-node-eval-config' || '' }}
            ${{ needs.plan.outputs.agentic-config == '' && 'agentic-config' || '' }}
            ${{ needs.plan.outputs.agentic-eval-config == '' && 'agentic-eval-config' || '' }}
            ${{ needs.plan.outputs.multi-node-agentic-config == '' && 'multi-node-agentic-config' || '' }}
            ${{ needs.plan.outputs.multi-node-agentic-eval-config == '' && 'multi-node-agentic-eval-config' || '' }}
        run: |
          if [[ "$DROPPED" =~ [a-z] ]]; then
            echo "::error::GitHub dropped these outputs, as they hold the text of a secret: $DROPPED"
            exit 1
          fi

  canary:
    needs: [plan, outputs]
    if: needs.plan.outputs.canary-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.canary-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: benchmark
      id: canary-${{ strategy.job-index }}
      job: ${{ toJSON(matrix.job) }}

  # These run if the canary passed, or if there is none.
  single-node:
    needs: [plan, outputs, canary]
    if: ${{ !cancelled() && !failure() && needs.plan.outputs.single-node-config != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.single-node-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: benchmark
      id: single-node-${{ strategy.job-index }}
      job: ${{ toJSON(matrix.job) }}

  eval:
    needs: [plan, outputs, canary]
    if: ${{ !cancelled() && !failure() && needs.plan.outputs.eval-config != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.eval-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: eval
      id: eval-${{ strategy.job-index }}
      job: ${{ toJSON(matrix.job) }}

  multi-node:
    needs: [plan, outputs, canary]
    if: ${{ !cancelled() && !failure() && needs.plan.outputs.multi-node-config != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.multi-node-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: benchmark
      id: multi-node-${{ strategy.job-index }}
      job: ${{ toJSON(matrix.job) }}

  multi-node-eval:
    needs: [plan, outputs, canary]
    if: ${{ !cancelled() && !failure() && needs.plan.outputs.multi-node-eval-config != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.multi-node-eval-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: eval
      id: multi-node-eval-${{ strategy.job-index }}
      job: ${{ toJSON(matrix.job) }}

  agentic:
    needs: [plan, outputs, canary]
    if: ${{ !cancelled() && !failure() && needs.plan.outputs.agentic-config != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.agentic-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: benchmark
      id: agentic-${{ strategy.job-index }}
      job: ${{ toJSON(matrix.job) }}

  agentic-eval:
    needs: [plan, outputs, canary]
    if: ${{ !cancelled() && !failure() && needs.plan.outputs.agentic-eval-config != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.agentic-eval-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: eval
      id: agentic-eval-${{ strategy.job-index }}
      job: ${{ toJSON(matrix.job) }}

  multi-node-agentic:
    needs: [plan, outputs, canary]
    if: ${{ !cancelled() && !failure() && needs.plan.outputs.multi-node-agentic-config != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.multi-node-agentic-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: benchmark
      id: multi-node-agentic-${{ strategy.job-index }}
      job: ${{ toJSON(matrix.job) }}

  multi-node-agentic-eval:
    needs: [plan, outputs, canary]
    if: ${{ !cancelled() && !failure() && needs.plan.outputs.multi-node-agentic-eval-config != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.multi-node-agentic-eval-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: eval
      id: multi-node-agentic-eval-${{ strategy.job-index }}
      job: ${{ toJSON(matrix.job) }}

  verify:
    needs:
      - plan
      - canary
      - single-node
      - eval
      - multi-node
      - multi-node-eval
      - agentic
      - agentic-eval
      - multi-node-agentic
      - multi-node-agentic-eval
    if: ${{ always() && needs.plan.result == 'success' }}
    uses: ./.github/workflows/verify.yml
