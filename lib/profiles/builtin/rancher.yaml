version: 1
name: rancher
operator: Rancher, Fleet, k3s and RKE2
source: >-
  CRDs, API types and manifests of Rancher at commit 59bd052e4455, Fleet at 3b2c622ce176,
  helm-controller at 21a911f86f91 and system-upgrade-controller at d357e2302999. Of their
  controllers, only Fleet's were searched for log lines.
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
        kinds:
          [
            BundleNamespaceMapping,
            ClusterRegistration,
            ClusterRegistrationToken,
            Content,
            GitRepoRestriction,
            Policy,
          ],
      }
    status: { optional: true }

  - match: { group: fleet.cattle.io, kinds: [Bundle, Cluster, ClusterGroup] }
    controller:
      labels: { app: fleet-controller }

  - match: { group: helm.cattle.io }
    status:
      optional: true
      conditions: { failsWhenTrue: [Failed] }
      suspend: [{ field: 'metadata.annotations["helmcharts.helm.cattle.io/unmanaged"]' }]
    references:
      ignore: [status.jobName]

  - match: { group: helm.cattle.io, kinds: [HelmChart] }
    helmRelease: { namespace: [spec.targetNamespace] }

  - match: { group: k3s.cattle.io }
    status: { optional: true }

  - match: { group: upgrade.cattle.io, kinds: [Plan] }
    status:
      conditions: { failsWhenFalse: [LatestResolved, Validated] }
    controller:
      labels: { upgrade.cattle.io/controller: system-upgrade-controller }

  - match: { group: provisioning.cattle.io, kinds: [Cluster] }
    references:
      ignore: [spec.rkeConfig.chartValues, spec.rkeConfig.machineGlobalConfig]
    controller:
      labels: { app: rancher }
