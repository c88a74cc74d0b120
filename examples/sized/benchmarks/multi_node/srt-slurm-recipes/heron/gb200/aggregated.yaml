schema: 2
base:
  roles:
    agg: { nodes: 2, workers: 1 }
override_long:
  roles:
    agg: { args: { max-context: 262144 } }
