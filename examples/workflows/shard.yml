# Runs the jobs of one shard, which the calling workflow has uploaded.
name: Shard

on:
  workflow_call:
    inputs:
      kind:
        description: benchmark or eval
        type: string
        required: true
      shard:
        description: The name of a file in the shards artifact
        type: string
        required: true

permissions:
  contents: read

jobs:
  load:
    runs-on: ubuntu-latest
    outputs:
      jobs: ${{ steps.load.outputs.jobs }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: shards
      # A shard is one line. It goes from file to file, as a variable could not hold it.
      - id: load
        env:
          SHARD: ${{ inputs.shard }}
        run: |
          { printf 'jobs='; cat "$SHARD"; } >> "$GITHUB_OUTPUT"

  # GitHub drops an output that holds a secret's text, and leaves it empty.
  dropped:
    needs: load
    if: needs.load.outputs.jobs == ''
    runs-on: ubuntu-latest
    steps:
      - run: |
          echo "::error::GitHub dropped the jobs of this shard, as they hold the text of a secret"
          exit 1

  run:
    needs: load
    if: needs.load.outputs.jobs != ''
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.load.outputs.jobs) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: ${{ inputs.kind }}
      id: ${{ inputs.shard }}-${{ strategy.job-index }}
      job: ${{ toJSON(matrix.job) }}
