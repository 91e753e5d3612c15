version: 1
name: nvidia-gpu
operator: NVIDIA GPU Operator
source: >-
  CRDs, API types, manifests and controllers at commit a22dbf671f2e, after v26.7.0.
kinds:
  - match: { group: nvidia.com, kinds: [ClusterPolicy, GPUCluster, NVIDIADriver] }
    status:
      # Only the first ClusterPolicy counts, and any other is ignored.
      state: { field: status.state, suspended: [ignored, disabled], partial: true }
      conditions: { failsWhenTrue: [Error] }
    controller:
      labels: { app: gpu-operator }
