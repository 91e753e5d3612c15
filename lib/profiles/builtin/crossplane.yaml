version: 1
name: crossplane
operator: Crossplane and its providers
source: >-
  CRDs and API types of Crossplane at commit 2d040d2daf4e, after v2.4.0-rc.0. The providers' own
  were not read.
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
      suspended: [is paused via the pause annotation]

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

  - match: { group: pkg.crossplane.io, kinds: [Configuration, Function, Provider] }
    status:
      conditions: { ready: [Installed, Healthy] }

  - match: { group: pkg.crossplane.io, kinds: [DeploymentRuntimeConfig, ImageConfig, Lock] }
    status: { optional: true }
    references:
      ignore: [spec.deploymentTemplate]

  - match: { group: apiextensions.crossplane.io, kinds: [CompositeResourceDefinition] }
    status:
      conditions: { ready: [Established] }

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

  - match: { group: ops.crossplane.io, kinds: [WatchOperation] }
    status: { run: false }
