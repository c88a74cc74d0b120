- id: sweepplan-check
  name: sweepplan check
  description: Finds what is wrong or looks wrong in the configs, recipes and new changelog entries.
  entry: sweepplan check
  language: golang
  pass_filenames: false
  always_run: true # a deleted script or recipe is a change too
  verbose: true # pre-commit would hide the warnings of a hook that passes
  stages: [pre-commit]
  minimum_pre_commit_version: '3.2.0' # the first that knows that stage by this name
