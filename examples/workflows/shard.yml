# Runs the jobs of one shard, which sharded-sweep.yml has uploaded.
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
      - uses: actions/download-artifact@v4
        with:
          name: shards
      # A shard is one line. It goes from file to file, as a variable could not hold it.
      - id: load
        env:
          SHARD: ${{ inputs.shard }}
        run: |
          { printf 'jobs='; cat "$SHARD"; } >> "$GITHUB_OUTPUT"

  run:
    needs: load
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.load.outputs.jobs) }}
    uses: ./.github/workflows/job.yml
    with:
      kind: ${{ inputs.kind }}
      job: ${{ toJSON(matrix.job) }}
