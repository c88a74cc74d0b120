# Runs a sweep of any size. The outputs list files, and shard.yml runs each.
name: Sharded sweep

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
          shards-dir: shards
      - uses: actions/upload-artifact@v4
        with:
          name: shards
          path: shards

  single-node:
    needs: plan
    if: needs.plan.outputs.single-node-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.plan.outputs.single-node-config) }}
    uses: ./.github/workflows/shard.yml
    with:
      kind: benchmark
      shard: ${{ matrix.shard }}

  eval:
    needs: plan
    if: needs.plan.outputs.eval-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.plan.outputs.eval-config) }}
    uses: ./.github/workflows/shard.yml
    with:
      kind: eval
      shard: ${{ matrix.shard }}

  multi-node:
    needs: plan
    if: needs.plan.outputs.multi-node-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.plan.outputs.multi-node-config) }}
    uses: ./.github/workflows/shard.yml
    with:
      kind: benchmark
      shard: ${{ matrix.shard }}

  multi-node-eval:
    needs: plan
    if: needs.plan.outputs.multi-node-eval-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.plan.outputs.multi-node-eval-config) }}
    uses: ./.github/workflows/shard.yml
    with:
      kind: eval
      shard: ${{ matrix.shard }}

  agentic:
    needs: plan
    if: needs.plan.outputs.agentic-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.plan.outputs.agentic-config) }}
    uses: ./.github/workflows/shard.yml
    with:
      kind: benchmark
      shard: ${{ matrix.shard }}

  agentic-eval:
    needs: plan
    if: needs.plan.outputs.agentic-eval-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.plan.outputs.agentic-eval-config) }}
    uses: ./.github/workflows/shard.yml
    with:
      kind: eval
      shard: ${{ matrix.shard }}

  multi-node-agentic:
    needs: plan
    if: needs.plan.outputs.multi-node-agentic-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.plan.outputs.multi-node-agentic-config) }}
    uses: ./.github/workflows/shard.yml
    with:
      kind: benchmark
      shard: ${{ matrix.shard }}

  multi-node-agentic-eval:
    needs: plan
    if: needs.plan.outputs.multi-node-agentic-eval-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.plan.outputs.multi-node-agentic-eval-config) }}
    uses: ./.github/workflows/shard.yml
    with:
      kind: eval
      shard: ${{ matrix.shard }}
