# Runs a command line typed into the form, such as: test-config --config-keys *-b200-*
name: Manual sweep

on:
  workflow_dispatch:
    inputs:
      args:
        description: A full-sweep or test-config command line
        type: string
        required: true

permissions:
  contents: read

jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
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
      - id: plan
        uses: ./tools/sweepplan
        with:
          command: sweep
          args: ${{ inputs.args }}

  single-node:
    needs: plan
    if: needs.plan.outputs.single-node-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.single-node-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: benchmark
      job: ${{ toJSON(matrix.job) }}

  eval:
    needs: plan
    if: needs.plan.outputs.eval-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.eval-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: eval
      job: ${{ toJSON(matrix.job) }}

  multi-node:
    needs: plan
    if: needs.plan.outputs.multi-node-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.multi-node-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: benchmark
      job: ${{ toJSON(matrix.job) }}

  multi-node-eval:
    needs: plan
    if: needs.plan.outputs.multi-node-eval-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.multi-node-eval-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: eval
      job: ${{ toJSON(matrix.job) }}

  agentic:
    needs: plan
    if: needs.plan.outputs.agentic-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.agentic-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: benchmark
      job: ${{ toJSON(matrix.job) }}

  agentic-eval:
    needs: plan
    if: needs.plan.outputs.agentic-eval-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.agentic-eval-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: eval
      job: ${{ toJSON(matrix.job) }}

  multi-node-agentic:
    needs: plan
    if: needs.plan.outputs.multi-node-agentic-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.multi-node-agentic-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: benchmark
      job: ${{ toJSON(matrix.job) }}

  multi-node-agentic-eval:
    needs: plan
    if: needs.plan.outputs.multi-node-agentic-eval-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.multi-node-agentic-eval-config) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: eval
      job: ${{ toJSON(matrix.job) }}
