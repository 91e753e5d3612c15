version: 1
name: datadog
operator: Datadog Operator
source: >-
  CRDs, API types, manifests and controllers at commit 55db53165d17.
kinds:
  - match: { group: datadoghq.com }
    phrases:
      ignore: [status due to update conflict]

  - match: { group: datadoghq.com, kinds: [DatadogAgent] }
    status:
      conditions:
        failsWhenTrue: [DatadogAgentInternalReconcileError, DatadogAgentReconcileError]
        advisory:
          [ClusterProviderDetected, FeatureNotSupportedOnProvider, OverrideReconcileConflict]
    controller: &controller
      labels: { app.kubernetes.io/name: datadog-operator }

  # A monitor that alerts is doing its job.
  - match: { group: datadoghq.com, kinds: [DatadogMonitor] }
    status:
      healthCheckExprs:
        failed: >-
          status.?conditions.orValue([]).exists(c, c.type == 'Error' && c.status == 'True') ||
          status.?monitorStateSyncStatus.orValue('').startsWith('error')
        current: has(status.id)
    controller: *controller

  - match: { group: datadoghq.com, kinds: [DatadogDashboard, DatadogGenericResource, DatadogSLO] }
    status:
      state: { field: status.syncStatus, ready: [OK], partial: true }
    controller: *controller

  - match: { group: datadoghq.com, kinds: [DatadogMetric] }
    status:
      conditions: { failsWhenTrue: [Error], advisory: [Active] }
