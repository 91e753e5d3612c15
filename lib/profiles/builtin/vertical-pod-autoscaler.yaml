version: 1
name: vertical-pod-autoscaler
operator: Vertical Pod Autoscaler
source: >-
  API types at commit 019d633bf924, and the recommender's manifest at commit 0f0fd4c07dfc. The
  controllers were not read.
kinds:
  - match: { group: autoscaling.k8s.io, kinds: [VerticalPodAutoscaler] }
    status:
      conditions:
        ready: [RecommendationProvided]
        failsWhenTrue: [ConfigUnsupported]
        advisory: [ConfigDeprecated, FetchingHistory, LowConfidence]
    controller:
      labels: { app: vpa-recommender }

  # A workload that is scaled to nothing has no pods, and may stay so.
  - match:
      {
        group: autoscaling.k8s.io,
        kinds: [VerticalPodAutoscaler],
        fields: { 'status.conditions[].reason': [NoPodsMatched] },
      }
    status:
      state: { field: 'status.conditions[].reason', waiting: [NoPodsMatched], partial: true }

  - match: { group: autoscaling.k8s.io, kinds: [VerticalPodAutoscalerCheckpoint] }
    status: { optional: true }
