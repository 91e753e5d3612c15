version: 1
name: cluster-api
operator: Cluster API
source: >-
  Only the phases of Machine in v1beta2, at commit f49a07198114.
kinds:
  - match: { group: cluster.x-k8s.io }
    status: &paused
      suspend:
        - spec.paused
        - { field: 'metadata.annotations["cluster.x-k8s.io/paused"]' }
    phrases: &phrases
      suspended: [Reconciliation is paused for this object]

  - match: { group: '*.cluster.x-k8s.io' }
    status: *paused
    phrases: *phrases

  - match: { group: cluster.x-k8s.io, kinds: [Machine] }
    status:
      # A machine that is provisioned has still to become a node.
      state: { field: status.phase, progressing: [Provisioned], failed: [Failed], partial: true }
    references:
      # The node is in the workload cluster.
      ignore: [status.nodeRef]

  - match: { group: cluster.x-k8s.io, kinds: [MachinePool] }
    references:
      ignore: [status.nodeRefs]

  - match: { group: cluster.x-k8s.io, kinds: [MachineHealthCheck] }
    status: { sumsUpOthers: true }

  - match:
      group: '*.cluster.x-k8s.io'
      kinds:
        [
          AWSMachineTemplate,
          AzureMachineTemplate,
          ClusterResourceSetBinding,
          DockerMachineTemplate,
          GCPMachineTemplate,
          KubeadmConfigTemplate,
          KubeadmControlPlaneTemplate,
          OpenStackMachineTemplate,
          VSphereMachineTemplate,
        ]
    status: { optional: true }
