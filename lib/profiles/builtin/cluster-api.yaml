version: 1
name: cluster-api
operator: Cluster API
source: >-
  CRDs, API types, manifests and controllers at commit ae7ff047db49. Those of the infrastructure
  providers were not read.
kinds:
  - match: { group: cluster.x-k8s.io }
    status: &paused
      suspend:
        - spec.paused
        - { field: 'metadata.annotations["cluster.x-k8s.io/paused"]' }
    phrases: &phrases
      suspended: [Reconciliation is paused for this object]
      # These say which watch events were filtered out.
      ignore: [allowing further processing, blocking further processing]
    controller:
      labels: { cluster.x-k8s.io/provider: cluster-api }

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
          IPAddress,
          KubeadmConfigTemplate,
          KubeadmControlPlaneTemplate,
          OpenStackMachineTemplate,
          VSphereMachineTemplate,
        ]
    status: { optional: true }

  - match: { group: cluster.x-k8s.io, kinds: [MachineDrainRule] }
    status: { none: true }

  - match: { group: clusterctl.cluster.x-k8s.io }
    status: { none: true }

  - match: { group: bootstrap.cluster.x-k8s.io, kinds: [KubeadmConfig] }
    references:
      fields:
        - { field: status.dataSecretName, kind: Secret, role: output }
    controller:
      labels: { cluster.x-k8s.io/provider: bootstrap-kubeadm }

  - match: { group: controlplane.cluster.x-k8s.io, kinds: [KubeadmControlPlane] }
    controller:
      labels: { cluster.x-k8s.io/provider: control-plane-kubeadm }
