# Fails if a point of the run's plan has no result, and writes the step summary.
# It also uploads the plan and all results as one artifact, for rerun.yml.
name: Verify

on: workflow_call

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: plan
          path: ${{ runner.temp }}/run
      - uses: actions/download-artifact@v7
        with:
          pattern: result-*
          path: ${{ runner.temp }}/run/results
      # Another run can list only 1,000 of this run's artifacts, and a full sweep has more.
      - uses: actions/upload-artifact@v6
        with:
          name: plan-and-results
          path: ${{ runner.temp }}/run
          include-hidden-files: true # rerun must see all that verify sees
          overwrite: true
      - run: mkdir -p "$RUNNER_TEMP/run/results" # there may be none
      - uses: actions/checkout@v5
        with:
          submodules: true
      - uses: ./tools/sweepplan
        with:
          command: verify
          plan: ${{ runner.temp }}/run/plan.json
          results: ${{ runner.temp }}/run/results
