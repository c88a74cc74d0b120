heron-fp8-b200-sglang:
  image: registry.example/sglang:v1.4
  model: example/Heron-70B
  model-prefix: heron
  precision: fp8
  framework: sglang
  runner: b200
  multinode: false
  scenarios:
    fixed-seq-len: [{ isl: 8192, osl: 1024, search-space: [{ tp: 4, conc-list: [8, 32] }] }]
