# Runs the new changelog entries of each push to main, one canary first.
name: Changelog sweep

on:
  push:
    branches: [main]
    paths: [perf-changelog.yaml]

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
      - uses: actions/checkout@v4
        with:
          submodules: true
          fetch-depth: 0 # the base revision must be there
      - id: plan
        uses: ./tools/sweepplan
        with:
          base-ref: ${{ github.event.before }}
          canary: true
          priority: true

  canary:
    needs: plan
    if: needs.plan.outputs.canary-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.canary-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: benchmark
      job: ${{ toJSON(matrix.job) }}

  # These run if the canary passed, or if there is none.
  single-node:
    needs: [plan, canary]
    if: ${{ !cancelled() && !failure() && needs.plan.outputs.single-node-config != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.single-node-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: benchmark
      job: ${{ toJSON(matrix.job) }}

  eval:
    needs: [plan, canary]
    if: ${{ !cancelled() && !failure() && needs.plan.outputs.eval-config != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.eval-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: eval
      job: ${{ toJSON(matrix.job) }}

  multi-node:
    needs: [plan, canary]
    if: ${{ !cancelled() && !failure() && needs.plan.outputs.multi-node-config != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.multi-node-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: benchmark
      job: ${{ toJSON(matrix.job) }}

  multi-node-eval:
    needs: [plan, canary]
    if: ${{ !cancelled() && !failure() && needs.plan.outputs.multi-node-eval-config != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.multi-node-eval-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: eval
      job: ${{ toJSON(matrix.job) }}

  agentic:
    needs: [plan, canary]
    if: ${{ !cancelled() && !failure() && needs.plan.outputs.agentic-config != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.agentic-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: benchmark
      job: ${{ toJSON(matrix.job) }}

  agentic-eval:
    needs: [plan, canary]
    if: ${{ !cancelled() && !failure() && needs.plan.outputs.agentic-eval-config != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.agentic-eval-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: eval
      job: ${{ toJSON(matrix.job) }}

  multi-node-agentic:
    needs: [plan, canary]
    if: ${{ !cancelled() && !failure() && needs.plan.outputs.multi-node-agentic-config != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.multi-node-agentic-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: benchmark
      job: ${{ toJSON(matrix.job) }}

  multi-node-agentic-eval:
    needs: [plan, canary]
    if: ${{ !cancelled() && !failure() && needs.plan.outputs.multi-node-agentic-eval-config != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.multi-node-agentic-eval-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: eval
      job: ${{ toJSON(matrix.job) }}
