version: 1
name: nvidia-gpu
operator: NVIDIA GPU Operator
source: >-
  Only how the conditions of ClusterPolicy are written, at commit 23f48817f248.
kinds:
  - match: { group: nvidia.com, kinds: [ClusterPolicy, NVIDIADriver] }
    status:
      # Only the first ClusterPolicy counts, and any other is ignored.
      state: { field: status.state, suspended: [ignored, disabled], partial: true }
      conditions: { failsWhenTrue: [Error] }
    controller:
      labels: { app: gpu-operator }
