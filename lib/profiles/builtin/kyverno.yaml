version: 1
name: kyverno
operator: Kyverno
source: >-
  Only the status of Policy at commit 2867f0ae37f7, and the types of policies.kyverno.io at
  commit b27c1100b961.
kinds:
  - match: { group: kyverno.io, kinds: [ClusterPolicy, Policy] }
    status:
      conditions: { ready: [Ready] }
    references:
      # Rules describe other objects, which need not exist.
      ignore: [spec.rules, status.autogen]

  - match: { group: kyverno.io, kinds: [CleanupPolicy, ClusterCleanupPolicy] }
    status: { optional: true }
    references:
      ignore: [spec]
    schedule: { cron: spec.schedule, lastRun: status.lastExecutionTime }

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

  - match: { group: wgpolicyk8s.io }
    status: { none: true }

  - match: { group: reports.kyverno.io }
    status: { none: true }
