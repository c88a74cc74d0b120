labels:
  cluster:b200-east: [b200-east_0, b200-east_1]
  cluster:gb200-west: [gb200-west_0, gb200-west_1]

# Sized configs offload without available-cpu-dram-mib.
clusters:
  b200-east: { gpus-per-node: 8 }
  gb200-west: { gpus-per-node: 4 }
