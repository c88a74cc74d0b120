# Annotates a pull request, and shows what it would run. Starts no GPU job.
name: Check

on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
          fetch-depth: 0 # the base revision must be there
      - uses: ./tools/sweepplan
        with:
          command: check
          base-ref: origin/${{ github.base_ref }}
          pr-number: ${{ github.event.pull_request.number }}
