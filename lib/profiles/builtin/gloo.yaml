version: 1
name: gloo
operator: Gloo Edge
source: >-
  Only the Status message of solo-kit, at commit 12d3b7480407.
kinds:
  # The state is a name or its number, written once or for each namespace that Gloo is installed in.
  - match: { group: gloo.solo.io }
    status: &status
      healthCheckExprs:
        failed: >-
          (has(status.statuses) ? status.statuses.map(name, status.statuses[name]) : [status])
            .exists(one, string(one.?state.orValue(0)) in ['Rejected', '2', 'Warning', '3'])
        current: >-
          (has(status.statuses) ? status.statuses.map(name, status.statuses[name]) : [status])
            .all(one, string(one.?state.orValue(0)) in ['Accepted', '1'])

  - match: { group: gateway.solo.io }
    status: *status
