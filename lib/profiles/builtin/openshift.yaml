version: 1
name: openshift
operator: OpenShift
source: >-
  CRDs of a nightly build of 4.9.
kinds:
  # Most of these are settings for the whole cluster.
  - match: { group: config.openshift.io }
    status: { optional: true }

  - match: { group: config.openshift.io, kinds: [ClusterOperator] }
    status:
      optional: false
      conditions: { failsWhenTrue: [Degraded] }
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
