labels:
  b200: [b200-node-0, b200-node-1]
