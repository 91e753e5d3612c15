version: 1
name: gatekeeper
operator: Gatekeeper
source: >-
  Only the status of constraints, at commit 0238c737b5a6.
kinds:
  - match: { group: constraints.gatekeeper.sh }
    status:
      # Violations are faults in other objects, and none in the constraint.
      healthCheckExprs:
        failed: status.?byPod.orValue([]).exists(pod, size(pod.?errors.orValue([])) > 0)
        current: status.?byPod.orValue([]).exists(pod, pod.?enforced.orValue(false))
    references:
      ignore: [spec, status]

  - match: { group: templates.gatekeeper.sh }
    status:
      healthCheckExprs:
        failed: status.?byPod.orValue([]).exists(pod, size(pod.?errors.orValue([])) > 0)
        current: status.?created.orValue(false)
    references:
      ignore: [spec]

  - match: { group: config.gatekeeper.sh }
    status: { optional: true }

  - match: { group: status.gatekeeper.sh }
    status: { optional: true, sumsUpOthers: true }
