version: 1
name: rook
operator: Rook Ceph
source: >-
  CRDs, API types, manifests and controllers at commit d0c3b9ce6d64, after v1.20.6.
kinds:
  - match: { group: ceph.rook.io }
    status:
      suspend: [metadata.labels.do_not_reconcile]
    controller:
      labels: { app: rook-ceph-operator }

  - match: { group: ceph.rook.io, kinds: [CephCluster] }
    checks:
      - rule: status.?ceph.?health.orValue('') != 'HEALTH_ERR'
        message: Ceph's health as HEALTH_ERR

  - match: { group: ceph.rook.io, kinds: [CephClient, CephObjectStoreUser] }
    references:
      fields:
        - { field: status.info.secretName, kind: Secret, role: output }

  - match: { group: ceph.rook.io, kinds: [CephCOSIDriver] }
    status: { none: true }

  - match: { group: objectbucket.io, kinds: [ObjectBucketClaim] }
    status:
      state:
        { field: status.phase, ready: [Bound], progressing: [Pending], failed: [Failed, Released] }
