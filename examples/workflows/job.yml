# Runs one job on its runner, with a launcher that your project provides.
name: Job

on:
  workflow_call:
    inputs:
      kind:
        description: benchmark or eval
        type: string
        required: true
      job:
        description: The job, as a JSON object
        type: string
        required: true

permissions:
  contents: read

jobs:
  run:
    name: ${{ inputs.kind }} ${{ fromJSON(inputs.job).exp-name }}
    runs-on: ${{ fromJSON(inputs.job).runner }}
    steps:
      - uses: actions/checkout@v4
      - env:
          KIND: ${{ inputs.kind }}
          JOB: ${{ inputs.job }}
        run: ./launch "$KIND" "$JOB"
