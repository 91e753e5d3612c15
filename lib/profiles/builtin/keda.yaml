version: 1
name: keda
operator: KEDA
source: >-
  CRDs and Helm chart of v2.20.2.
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

  - match: { group: keda.sh, kinds: [ClusterTriggerAuthentication, TriggerAuthentication] }
    status: { optional: true }
