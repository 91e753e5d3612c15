version: 1
name: rook
operator: Rook Ceph
source: >-
  CRDs as installed in a test cluster of Ramen in 2025, and how conditions are written, at
  commit 037945aabc29.
kinds:
  - match: { group: ceph.rook.io }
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
