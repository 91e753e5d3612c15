version: 1
name: kyverno
operator: Kyverno
source: >-
  CRDs, API types, manifests and controllers at commit 111e07bbecc6, Helm chart 3.9.0.
kinds:
  - match: { group: kyverno.io, kinds: [ClusterPolicy, Policy] }
    status:
      conditions: { ready: [Ready] }
    references:
      # Rules describe other objects, which need not exist.
      ignore: [spec.rules, status.autogen]
    controller:
      labels:
        { app.kubernetes.io/part-of: kyverno, app.kubernetes.io/component: admission-controller }

  - match: { group: kyverno.io, kinds: [CleanupPolicy, ClusterCleanupPolicy] }
    status: { optional: true }
    references:
      ignore: [spec]
    schedule: &schedule { cron: spec.schedule, lastRun: status.lastExecutionTime }
    controller: &cleanup
      labels:
        { app.kubernetes.io/part-of: kyverno, app.kubernetes.io/component: cleanup-controller }

  - match: { group: kyverno.io, kinds: [PolicyException] }
    status: { optional: true }
    references:
      ignore: [spec]

  - match: { group: policies.kyverno.io }
    status:
      optional: true
      state: { field: status.conditionStatus.ready, ready: ['true'], failed: ['false'] }
    references:
      ignore: [spec, status.autogen]

  - match: { group: policies.kyverno.io, kinds: [DeletingPolicy, NamespacedDeletingPolicy] }
    schedule: *schedule
    controller: *cleanup

  - match: { group: wgpolicyk8s.io }
    status: { none: true }

  - match: { group: reports.kyverno.io }
    status: { none: true }
