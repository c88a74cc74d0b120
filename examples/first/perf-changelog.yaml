- config-keys:
    - heron-fp8-b200-sglang
  description:
    - "Add Heron on B200"
  pr-link: https://github.com/example/bench/pull/1
