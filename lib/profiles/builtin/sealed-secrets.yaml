version: 1
name: sealed-secrets
operator: Sealed Secrets
source: >-
  The CRD of v0.36.6, and API types at commit 0694389cce77.
kinds:
  - match: { group: bitnami.com, kinds: [SealedSecret] }
    status:
      conditions: { ready: [Synced] }
    references:
      fields:
        - { field: metadata.name, kind: Secret, role: output }
      ignore: [spec.encryptedData, spec.template]
    controller:
      labels: { app.kubernetes.io/name: sealed-secrets }
