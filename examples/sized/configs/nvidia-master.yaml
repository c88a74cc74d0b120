# Each item states its GPUs, so this config is sized.
wren-fp4-b200-vllm:
  image: registry.example/vllm:v2.0
  model: example/Wren-8B
  model-prefix: wren
  runner: cluster:b200-east
  precision: fp4
  framework: vllm
  multinode: false
  srt-recipe-dir: wren/b200
  scenarios:
    fixed-seq-len:
    - isl: 8192
      osl: 1024
      search-space:
      - { tp: 2, gpus-per-worker: 2, cpu-power: true, conc-list: [16, 64], srt-recipe: serve.yaml:base }
    agentic-coding:
    - search-space:
      # Four data-parallel ranks of tp 1. The launcher picks among the blocks that match.
      - tp: 1
        ep: 4
        dp-attn: true
        gpus-per-worker: 4
        kv-offloading: dram
        kv-offload-backend: { name: native }
        conc-list: [8, 32]
        srt-recipe: serve.yaml:override_dram_*

heron-fp4-gb200-dynamo-trt:
  image: registry.example/dynamo-trt:0.9
  model: example/Heron-70B-FP4
  model-prefix: heron
  runner: cluster:gb200-west
  precision: fp4
  framework: dynamo-trt
  multinode: true
  disagg: true
  kv-p2p-transfer: nixl
  srt-recipe-dir: heron/gb200
  scenarios:
    fixed-seq-len:
    - isl: 8192
      osl: 1024
      search-space:
      # The nodes are those of the zip variant.
      - conc-list: [32, 128]
        srt-recipe: disagg.yaml:zip_override_wide[1]
        power: true
        cpu-power: true
        prefill: { num-worker: 2, tp: 4, ep: 1, dp-attn: false, gpus-per-worker: 4 }
        decode: { num-worker: 1, tp: 8, ep: 8, dp-attn: true, gpus-per-worker: 8 }

heron-fp4-gb200-vllm-agentic:
  image: registry.example/vllm:v2.0
  model: example/Heron-70B-FP4
  model-prefix: heron
  runner: cluster:gb200-west
  precision: fp4
  framework: vllm
  multinode: true
  srt-recipe-dir: heron/gb200
  scenarios:
    agentic-coding:
    - search-space:
      # The launcher picks the variant, so the nodes are counted from the worker's GPUs.
      - conc-list: [4, 16]
        srt-recipe: aggregated.yaml
        worker: { tp: 2, ep: 8, dp-attn: true, gpus-per-worker: 8 }
