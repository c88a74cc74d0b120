# Runs one job on its runner, with a launcher that your project provides. The launcher
# must leave its results as JSON files directly in results/, beside the receipt.
name: Job

on:
  workflow_call:
    inputs:
      kind:
        description: benchmark or eval
        type: string
        required: true
      id:
        description: Unique in the run, as many jobs share an exp-name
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
    name: ${{ inputs.kind }} ${{ fromJSON(inputs.job).exp-name }} on ${{ fromJSON(inputs.job).runner }} (${{ inputs.id }})
    # The scheduler reads a job's priority from its labels.
    runs-on: >-
      ${{ fromJSON(inputs.job).priority && fromJSON(format('[{0},"ci-job-{1}-{2}","ci-attempt-{3}"]',
      toJSON(fromJSON(inputs.job).runner), fromJSON(inputs.job).priority, fromJSON(inputs.job).queue-token, github.run_attempt))
      || fromJSON(inputs.job).runner }}
    timeout-minutes: 780 # GitHub's default of 360 is too short for real jobs
    steps:
      - uses: actions/checkout@v5
      # A self-hosted runner keeps the files of its last job. The receipt tells verify
      # which job the results beside it belong to.
      - id: receipt
        name: Empty results/ and write the receipt
        env:
          JOB: ${{ inputs.job }}
        run: |
          rm -rf results
          mkdir results
          printf '%s\n' "$JOB" > results/sweepplan-job.json
      - env:
          KIND: ${{ inputs.kind }}
          JOB: ${{ inputs.job }}
        run: ./launch "$KIND" "$JOB"
      # If that step did not succeed, as after a failed checkout, results/ may be another job's.
      - if: always() && steps.receipt.outcome == 'success'
        uses: actions/upload-artifact@v6
        with:
          name: result-${{ inputs.id }}
          path: results
          overwrite: true # a job that is run again must not count twice
