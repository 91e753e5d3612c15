version: 1
name: rancher
operator: Rancher, Fleet, k3s and RKE2
source: >-
  Only objects written by Rancher v2.6.3 and Fleet v0.3.8. Their API types were not read.
kinds:
  # Most of these are users, roles and settings.
  - match: { group: management.cattle.io }
    status: { optional: true }

  - match: { group: management.cattle.io, kinds: [Cluster, Node] }
    status: { optional: false }
    references:
      # These are in the managed cluster.
      ignore: [status]

  - match: { group: fleet.cattle.io, kinds: [Bundle, Cluster, ClusterGroup, GitRepo] }
    status:
      sumsUpOthers: true
      suspend: [spec.paused]
    references:
      ignore: [spec.resources, spec.targets, spec.helm.values, status]

  - match:
      {
        group: fleet.cattle.io,
        kinds: [ClusterRegistration, ClusterRegistrationToken, Content, GitRepoRestriction],
      }
    status: { optional: true }

  - match: { group: helm.cattle.io }
    status:
      optional: true
      conditions: { failsWhenTrue: [Failed] }
    references:
      ignore: [status.jobName]

  - match: { group: k3s.cattle.io }
    status: { optional: true }

  - match: { group: upgrade.cattle.io, kinds: [Plan] }
    status:
      conditions: { failsWhenFalse: [LatestResolved, Validated] }

  - match: { group: provisioning.cattle.io, kinds: [Cluster] }
    references:
      ignore: [spec.rkeConfig.chartValues, spec.rkeConfig.machineGlobalConfig]
