version: 1
name: knative
operator: Knative
source: >-
  CRDs, API types, manifests and controllers of Serving at commit 98e5ef90aa70, and the CRDs and
  manifests of Eventing at commit 8cf4c4b67303 and of the operator at commit b4f2c2549cd0.
kinds:
  - match: { group: serving.knative.dev }
    status:
      # A revision that is scaled to zero is not active, and is well.
      conditions: { ready: [Ready], advisory: [Active] }
    controller:
      labels: { app.kubernetes.io/name: knative-serving, app.kubernetes.io/component: controller }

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
    controller:
      labels: { app.kubernetes.io/name: knative-operator }

  # These are not ready while their revision is scaled to zero.
  - match: { group: autoscaling.internal.knative.dev, kinds: [PodAutoscaler] }
    status:
      state: { field: 'status.conditions[].reason', suspended: [NoTraffic], partial: true }

  - match: { group: networking.internal.knative.dev, kinds: [ServerlessService] }
    status:
      state: { field: 'status.conditions[].reason', waiting: [NoHealthyBackends], partial: true }

  - match: { group: caching.internal.knative.dev }
    status: { optional: true }

  - match: { group: networking.internal.knative.dev, kinds: [ClusterDomainClaim] }
    status: { none: true }
