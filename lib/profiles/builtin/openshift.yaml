version: 1
name: openshift
operator: OpenShift
source: >-
  CRDs and API types in openshift/api at commit 2a3d73913b5a, and Hive's ClusterPool type at
  commit 1653181d31b3. Of its many operators, only how three set statuses: those of the cluster's
  version at commit 6e719331fb58, of machines at 951196122fe4 and of machine configs at
  00d4bfc34d5d.
kinds:
  # Most of these are settings for the whole cluster.
  - match: { group: config.openshift.io }
    status: { optional: true }

  - match: { group: config.openshift.io, kinds: [ClusterOperator] }
    status:
      optional: false
      conditions: { failsWhenTrue: [Degraded], advisory: [EvaluationConditionsDetected] }
    references:
      # This is a list of what to collect for support, and some of it may never exist.
      ignore: [status.relatedObjects]

  - match: { group: config.openshift.io, kinds: [ClusterVersion] }
    status:
      optional: false
      conditions:
        failsWhenTrue: [Failing, Invalid]
        # The release that the spec asks for could not be loaded.
        failsWhenFalse: [ReleaseAccepted]
        advisory: [ImplicitlyEnabledCapabilities, RetrievedUpdates]
    controller:
      labels: { k8s-app: cluster-version-operator }

  - match: { group: operator.openshift.io, kinds: [ImageContentSourcePolicy] }
    status: { none: true }

  - match: { group: machineconfiguration.openshift.io, kinds: [MachineConfigPool] }
    status:
      conditions: { failsWhenTrue: [Degraded, NodeDegraded, RenderDegraded] }
      # A pause holds back only the update of nodes, and the controller goes on writing the status.
      state: { field: spec.paused, suspended: ['true'], partial: true }
      suspend: []
    controller:
      labels: { k8s-app: machine-config-controller }

  - match: { group: machineconfiguration.openshift.io, kinds: [MachineConfig] }
    status: { none: true }
    references:
      ignore: [spec]

  - match: { group: machine.openshift.io, kinds: [Machine] }
    status:
      # A machine that is provisioned has still to become a node.
      state: { field: status.phase, progressing: [Provisioned], failed: [Failed], partial: true }
    controller: &machines
      labels: { api: clusterapi, k8s-app: controller }

  - match: { group: machine.openshift.io, kinds: [MachineHealthCheck] }
    status:
      sumsUpOthers: true
      suspend: [{ field: 'metadata.annotations["cluster.x-k8s.io/paused"]' }]
    controller: *machines

  - match: { group: console.openshift.io }
    status: { optional: true }

  - match: { group: network.openshift.io }
    status: { optional: true }

  - match: { group: security.openshift.io }
    status: { optional: true }

  - match: { group: machineconfiguration.openshift.io, kinds: [OSImageStream, PinnedImageSet] }
    status: { optional: true }

  - match: { group: apiserver.openshift.io }
    status: { optional: true }

  - match: { group: helm.openshift.io }
    status: { optional: true }

  # A cluster on standby is installed, and hibernates until it is claimed.
  - match: { group: hive.openshift.io, kinds: [ClusterPool] }
    status:
      readyCounts: [status.ready, status.standby]
