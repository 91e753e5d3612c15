version: 1
name: keda
operator: KEDA
source: >-
  CRDs, API types, manifests and controllers at commit 8b4f083ca8c8, after v2.20.2.
kinds:
  - match: { group: keda.sh }
    controller:
      labels: { app: keda-operator }

  - match: { group: keda.sh, kinds: [ScaledJob, ScaledObject] }
    status:
      conditions:
        ready: [Ready]
        failsWhenTrue: [Fallback]
        failsWhenFalse: [HPAActive]
        # It is False whenever there is nothing to do.
        advisory: [Active]
      suspend:
        - metadata.annotations["autoscaling.keda.sh/paused"]
        - { field: 'metadata.annotations["autoscaling.keda.sh/paused-replicas"]' }
    references:
      ignore: ['spec.triggers[].metadata']
    phrases:
      # Scaling is held in one direction only, and the controller goes on.
      ignore: [Pause Scale Down annotation set, Pause Scale Out annotation set]

  - match: { group: keda.sh, kinds: [ClusterTriggerAuthentication, TriggerAuthentication] }
    status: { optional: true }
