version: 1
name: grafana
operator: Grafana Operator
source: >-
  CRDs, API types, manifests and controllers at commit 60d3ebd2b21a, after v5.24.0.
kinds:
  - match: { group: grafana.integreatly.org }
    status:
      conditions:
        failsWhenTrue:
          [InvalidSpec, NoMatchingFolder, NoMatchingInstance, NotificationPolicyLoopDetected]
        failsWhenFalse:
          [
            AlertGroupSynchronized,
            ContactPointSynchronized,
            DashboardSynchronized,
            DatasourceSynchronized,
            FolderSynchronized,
            LibraryPanelSynchronized,
            ManifestSynchronized,
            MuteTimingSynchronized,
            NotificationPolicySynchronized,
            NotificationTemplateSynchronized,
            ServiceAccountSynchronized,
          ]
      suspend: [spec.suspend]
    controller:
      labels: { app.kubernetes.io/name: grafana-operator }

  - match: { group: grafana.integreatly.org, kinds: [Grafana] }
    status:
      state:
        { field: status.stageStatus, progressing: [in progress], failed: [failed], partial: true }

  - match:
      {
        group: grafana.integreatly.org,
        kinds: [GrafanaDashboard, GrafanaDatasource, GrafanaFolder],
      }
    references:
      # These are names in Grafana.
      ignore: [spec.datasource, spec.datasources, spec.folder]
    heartbeat: { field: status.lastResync, period: spec.resyncPeriod }

  - match: { group: grafana.integreatly.org, kinds: [GrafanaNotificationPolicyRoute] }
    status: { optional: true }
