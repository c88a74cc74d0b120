# Runs what an earlier run planned and did not measure. Those jobs are this run's
# plan, so it can be rerun in its turn. Start it on the earlier run's commit.
name: Rerun

on:
  workflow_dispatch:
    inputs:
      run-id:
        description: The id of the earlier run
        type: string
        required: true
      runner-type:
        description: Only the jobs on these runner labels. For the others, rerun the same id later
        type: string

permissions:
  contents: read
  actions: read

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
      # An edited recipe would run under the fingerprint of the old one.
      - env:
          GH_TOKEN: ${{ github.token }}
          RUN_ID: ${{ inputs.run-id }}
        run: |
          earlier=$(gh run view --repo "$GITHUB_REPOSITORY" --json headSha --jq .headSha -- "$RUN_ID")
          if [[ "$earlier" != "$GITHUB_SHA" ]]; then
            echo "::error::The earlier run was of commit $earlier. Start this one on a branch at that commit."
            exit 1
          fi
      - uses: actions/checkout@v5
        with:
          submodules: true
      # The earlier run's verify.yml uploaded this artifact when its jobs had ended.
      - uses: actions/download-artifact@v7
        with:
          name: plan-and-results
          path: ${{ runner.temp }}/earlier
          run-id: ${{ inputs.run-id }}
          github-token: ${{ github.token }}
      - run: mkdir -p "$RUNNER_TEMP/earlier/results" # there may be none
      - name: Take the default branch's priority policy, so that a branch cannot raise its own
        env:
          BRANCH: ${{ github.event.repository.default_branch }}
        run: |
          git fetch --quiet --no-tags --depth=1 origin "refs/heads/$BRANCH"
          git show FETCH_HEAD:configs/ci-priority.yaml > "$RUNNER_TEMP/ci-priority.yaml"
      - id: plan
        uses: ./tools/sweepplan
        with:
          command: rerun
          plan: ${{ runner.temp }}/earlier/plan.json
          results: ${{ runner.temp }}/earlier/results
          runner-type: ${{ inputs.runner-type }}
          priority: true
          policy: ${{ runner.temp }}/ci-priority.yaml
          save-plan: plan.json
          shards-dir: shards
      - uses: actions/upload-artifact@v6
        with:
          name: plan
          path: plan.json
          overwrite: true
      - uses: actions/upload-artifact@v6
        with:
          name: shards
          path: shards
          overwrite: true

  # GitHub drops an output that holds a secret's text, and leaves it empty.
  outputs:
    needs: plan
    runs-on: ubuntu-latest
    steps:
      - env:
          DROPPED: >-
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

  single-node:
    needs: [plan, outputs]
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
    needs: [plan, outputs]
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
    needs: [plan, outputs]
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
    needs: [plan, outputs]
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
    needs: [plan, outputs]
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
    needs: [plan, outputs]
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
    needs: [plan, outputs]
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
    needs: [plan, outputs]
    if: needs.plan.outputs.multi-node-agentic-eval-config != '[]'
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.plan.outputs.multi-node-agentic-eval-config) }}
    uses: ./.github/workflows/shard.yml
    with:
      kind: eval
      shard: ${{ matrix.shard }}

  verify:
    needs:
      - plan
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
