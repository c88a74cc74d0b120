schema: 2
base:
  frontend: { placement: { node: dedicated } }
  roles:
    prefill: { nodes: 1, workers: 1 }
    decode: { nodes: 2, workers: 1 }
zip_override_wide:
  roles:
    prefill: { nodes: [1, 2], workers: [1, 2] }
