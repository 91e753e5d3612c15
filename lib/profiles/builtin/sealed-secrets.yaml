version: 1
name: sealed-secrets
operator: Sealed Secrets
source: >-
  CRDs, API types, manifests and controllers at commit 86671a8851be, Helm chart 2.18.5.
kinds:
  - match: { group: bitnami.com, kinds: [SealedSecret] }
    status:
      conditions: { ready: [Synced] }
    references:
      fields:
        - { field: metadata.name, kind: Secret, role: output }
      ignore: [spec.encryptedData, spec.template]
    controller:
      name: sealed-secrets-controller
      labels: { app.kubernetes.io/name: sealed-secrets }
