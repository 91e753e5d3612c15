version: 1
name: cloudnative-pg
operator: CloudNativePG
source: >-
  CRDs, API types, manifests and controllers at commit a95a534dbe08, after v1.30.0.
kinds:
  - match: { group: postgresql.cnpg.io, kinds: [Cluster] }
    status:
      state:
        field: status.phase
        waiting: [Waiting for user action, Cluster upgrade delayed]
        failed:
          - Cluster cannot execute instance online upgrade due to missing architecture binary
          - Cluster cannot proceed to reconciliation due to an error while interacting with plugins
          - Cluster cannot proceed to reconciliation due to an unknown plugin being required
          - Cluster has incomplete or invalid image catalog
          - Cluster is unrecoverable and needs manual intervention
          - Invalid cluster definition
          - Unable to create required cluster objects
        partial: true
      conditions:
        ready: [Ready]
        failsWhenFalse: [ContinuousArchiving]
        # The Backup says so itself.
        advisory: [LastBackupSucceeded]
      suspend:
        - { field: 'metadata.annotations["cnpg.io/reconciliationLoop"]', value: disabled }
    references:
      # These are needed only once, to create the cluster.
      ignore: [spec.bootstrap.recovery, spec.bootstrap.pg_basebackup, spec.bootstrap.initdb.import]
    controller: &controller
      labels: { app.kubernetes.io/name: cloudnative-pg }
    phrases:
      suspended: [Disable reconciliation loop annotation set]
      ignore: [Conflict error while reconciling]

  - match:
      {
        group: postgresql.cnpg.io,
        kinds: [Cluster],
        fields: { 'metadata.annotations["cnpg.io/hibernation"]': ['on'] },
      }
    status:
      state: { field: 'metadata.annotations["cnpg.io/hibernation"]', suspended: ['on'] }

  - match: { group: postgresql.cnpg.io, kinds: [Backup] }
    status: { run: true }
    references: &cluster
      fields:
        - { field: spec.cluster.name, group: postgresql.cnpg.io, kind: Cluster }
    controller: *controller

  - match: { group: postgresql.cnpg.io, kinds: [ScheduledBackup] }
    status:
      optional: true
      suspend: [spec.suspend]
    references: *cluster
    controller: *controller
    schedule: { cron: spec.schedule, lastRun: status.lastScheduleTime }
    phrases:
      suspended: [Skipping as backup is suspended]

  - match: { group: postgresql.cnpg.io, kinds: [Database, DatabaseRole, Publication, Subscription] }
    status:
      state: { field: status.applied, ready: ['true'], failed: ['false'] }
    references: *cluster

  - match: { group: postgresql.cnpg.io, kinds: [Pooler] }
    references: *cluster
    controller: *controller

  - match: { group: postgresql.cnpg.io, kinds: [ClusterImageCatalog, FailoverQuorum, ImageCatalog] }
    status: { optional: true }
