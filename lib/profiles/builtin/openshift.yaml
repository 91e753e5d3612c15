version: 1
name: openshift
operator: OpenShift
source: >-
  CRDs and API types in openshift/api at commit 2a3d73913b5a, and Hive's ClusterPool type at
  commit 1653181d31b3. The source of its many operators was not read.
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
        advisory: [ImplicitlyEnabledCapabilities, RetrievedUpdates]
    controller:
      labels: { k8s-app: cluster-version-operator }

  - match: { group: operator.openshift.io, kinds: [ImageContentSourcePolicy] }
    status: { none: true }

  - match: { group: machineconfiguration.openshift.io, kinds: [MachineConfigPool] }
    status:
      conditions: { failsWhenTrue: [Degraded, NodeDegraded, RenderDegraded] }
      suspend: [spec.paused]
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

  - match: { group: machine.openshift.io, kinds: [MachineHealthCheck] }
    status: { sumsUpOthers: true }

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
