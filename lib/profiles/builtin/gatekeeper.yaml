version: 1
name: gatekeeper
operator: Gatekeeper
source: >-
  CRDs, API types, manifests and controllers at commit dd8507eb97f5, after v3.24.0-beta.0.
kinds:
  - match: { group: constraints.gatekeeper.sh }
    # Violations are faults in other objects, and none in the constraint.
    status: &enforced
      healthCheckExprs:
        failed: status.?byPod.orValue([]).exists(pod, size(pod.?errors.orValue([])) > 0)
        current: status.?byPod.orValue([]).exists(pod, pod.?enforced.orValue(false))
    references:
      ignore: [spec, status]
    # The audit pod is also the one that gathers the statuses.
    controller: &audit
      labels: { gatekeeper.sh/operation: audit }
    phrases:
      ignore: [updated constraint status violations, removed status violations]

  - match: { group: mutations.gatekeeper.sh }
    status: *enforced
    references:
      ignore: [spec]

  - match: { group: templates.gatekeeper.sh }
    status:
      healthCheckExprs:
        failed: status.?byPod.orValue([]).exists(pod, size(pod.?errors.orValue([])) > 0)
        current: status.?created.orValue(false)
    references:
      ignore: [spec]
    controller: *audit

  - match: { group: syncset.gatekeeper.sh }
    status: { none: true }

  - match: { group: config.gatekeeper.sh }
    status: { optional: true }

  - match: { group: status.gatekeeper.sh }
    status: { optional: true, sumsUpOthers: true }
