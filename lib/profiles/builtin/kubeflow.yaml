version: 1
name: kubeflow
operator: Kubeflow Training Operator
source: >-
  Only the types that its jobs share, at commit 5544a5ba8c7d.
kinds:
  - match: { group: kubeflow.org }
    status:
      suspend: [spec.runPolicy.suspend]
