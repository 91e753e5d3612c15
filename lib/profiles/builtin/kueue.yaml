version: 1
name: kueue
operator: Kueue
source: >-
  Only the conditions of Workload, at commit 00a5ae39470b.
kinds:
  # It is normal for a workload to wait for quota, even after it was evicted.
  - match: { group: kueue.x-k8s.io, kinds: [Workload] }
    status:
      state:
        field: 'status.conditions[].reason'
        waiting:
          [
            Pending,
            PendingEvaluation,
            WaitingForPodsReady,
            WaitingForPreemptedWorkloads,
            WaitingForQuota,
          ]
        partial: true

  # The reason for an earlier wait says nothing once it has finished.
  - match:
      {
        group: kueue.x-k8s.io,
        kinds: [Workload],
        fields: { 'status.conditions[].type': [Finished] },
      }
    status:
      state: { field: 'status.conditions[].reason', waiting: [], partial: true }
