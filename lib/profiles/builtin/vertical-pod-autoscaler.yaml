version: 1
name: vertical-pod-autoscaler
operator: Vertical Pod Autoscaler
source: >-
  API types at commit 019d633bf924, the recommender's manifest at commit 0f0fd4c07dfc, and the
  parts of it that set conditions, at commits 0439c70e2ea1 and 00cae11d18cd.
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

  # A target that cannot be used matches no pods either. This condition is listed only while it holds.
  - match:
      {
        group: autoscaling.k8s.io,
        kinds: [VerticalPodAutoscaler],
        fields: { 'status.conditions[].type': [ConfigUnsupported] },
      }
    status:
      state: { field: 'status.conditions[].type', failed: [ConfigUnsupported], waiting: [] }

  - match: { group: autoscaling.k8s.io, kinds: [VerticalPodAutoscalerCheckpoint] }
    status: { optional: true }
