schema: 2
base:
  roles:
    agg: { nodes: 1, args: { max-batch: 64 } }
override_dram_small:
  roles:
    agg: { args: { max-batch: 8 } }
override_dram_large:
  roles:
    agg: { args: { max-batch: 32 } }
override_profile:
  profiling: true
