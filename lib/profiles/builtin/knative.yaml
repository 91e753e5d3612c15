version: 1
name: knative
operator: Knative
source: >-
  Only the Revision type, in an old version, at commit 0217cb33769a.
kinds:
  - match: { group: serving.knative.dev }
    status:
      # A revision that is scaled to zero is not active, and is well.
      conditions: { ready: [Ready], advisory: [Active] }

  - match: { group: serving.knative.dev, kinds: [Route, Service] }
    references:
      fields:
        - { field: 'status.traffic[].revisionName', group: serving.knative.dev, kind: Revision }

  - match: { group: eventing.knative.dev, kinds: [Broker, Trigger] }
    status:
      conditions: { ready: [Ready] }

  - match: { group: eventing.knative.dev, kinds: [Trigger] }
    references:
      fields:
        - { field: spec.broker, group: eventing.knative.dev, kind: Broker }

  - match: { group: operator.knative.dev }
    status:
      conditions: { ready: [Ready] }
    references:
      ignore: [spec.config, spec.workloads, spec.deployments]
