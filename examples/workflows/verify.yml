# Fails if a point of the run's plan has no result, and writes the step summary.
name: Verify

on: workflow_call

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
      - uses: actions/download-artifact@v7
        with:
          name: plan
          path: run
      - uses: actions/download-artifact@v7
        with:
          pattern: result-*
          path: run/results
      - run: mkdir -p run/results # there may be none
      - uses: ./tools/sweepplan
        with:
          command: verify
          plan: run/plan.json
          results: run/results
