version: 1
name: crossplane
operator: Crossplane and its providers
source: >-
  CRDs, API types, manifests and controllers at commit 2d040d2daf4e, after v2.4.0-rc.0, and the
  reconciler that providers share, in crossplane-runtime at commit 4e7ed235565d.
kinds:
  - match: { group: '*.crossplane.io' }
    status: &managed
      conditions:
        failsWhenFalse: [LastAsyncOperation]
        advisory: [AsyncOperation, Test]
      suspend: ['metadata.annotations["crossplane.io/paused"]']
    references: &outside # These describe the resource at the cloud provider.
      ignore: [status.atProvider]
    phrases: &phrases
      suspended: [Reconciliation is paused]

  - match: { group: '*.upbound.io' }
    status: *managed
    references: *outside
    phrases: *phrases

  - match:
      {
        group: '*.crossplane.io',
        kinds: &configs [ClusterProviderConfig, ProviderConfig, ProviderConfigUsage],
      }
    status: { optional: true }

  - match: { group: '*.upbound.io', kinds: *configs }
    status: { optional: true }

  # A managed resource is synced as soon as it has been asked for, and ready only once it exists.
  - match:
      {
        group: '*.crossplane.io',
        fields: &managedResource { spec.deletionPolicy: [Delete, Orphan] },
      }
    status: &ready
      conditions: { ready: [Ready] }

  - match: { group: '*.upbound.io', fields: *managedResource }
    status: *ready

  # Since v2, a namespaced one has no deletion policy.
  - match:
      {
        group: '*.crossplane.io',
        fields: &namespaced { 'spec.managementPolicies[]': ['*', Observe] },
      }
    status: *ready

  - match: { group: '*.upbound.io', fields: *namespaced }
    status: *ready

  - match: { group: helm.crossplane.io, kinds: [Release] }
    helmRelease: &release
      name: ['metadata.annotations["crossplane.io/external-name"]']
      namespace: [spec.forProvider.namespace]

  - match: { group: helm.m.crossplane.io, kinds: [Release] }
    helmRelease: *release

  - match: { group: pkg.crossplane.io, kinds: [Configuration, Function, Provider] }
    status:
      conditions: { ready: [Installed, Healthy] }
    controller: &core
      labels: { app: crossplane }

  - match: { group: pkg.crossplane.io, kinds: [DeploymentRuntimeConfig, ImageConfig, Lock] }
    status: { optional: true }
    references:
      ignore: [spec.deploymentTemplate]

  - match: { group: apiextensions.crossplane.io, kinds: [CompositeResourceDefinition] }
    status:
      conditions: { ready: [Established] }
    controller: *core

  - match:
      {
        group: apiextensions.crossplane.io,
        kinds: [Composition, CompositionRevision, EnvironmentConfig],
      }
    status: { optional: true }
    references:
      # These are templates.
      ignore: [spec.resources, 'spec.pipeline[].input']

  - match: { group: ops.crossplane.io, kinds: [CronOperation] }
    status: { run: false }
    schedule: { cron: spec.schedule, lastRun: status.lastScheduleTime }
    controller: *core

  - match: { group: ops.crossplane.io, kinds: [WatchOperation] }
    status: { run: false }
