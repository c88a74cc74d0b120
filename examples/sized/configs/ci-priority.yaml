# Jobs with a higher score leave the queue sooner.
version: 1
base-score: 1.0
adjustments:
  event: { push: 2.0 }
  multi-node: 1.5
  eval-only: -0.25
  precision: { fp4: 0.5 }
  framework-prefix: { dynamo: 0.125 }
labels:
  skip-queue: { name: urgent }
