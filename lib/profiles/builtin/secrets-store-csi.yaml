version: 1
name: secrets-store-csi
operator: Secrets Store CSI Driver
source: >-
  CRDs, manifests and controllers at commit 0aad886f70e9, after v1.6.0.
kinds:
  - match: { group: secrets-store.csi.x-k8s.io, kinds: [SecretProviderClass] }
    status: { optional: true }
    references:
      # These Secrets exist only while a pod mounts the class.
      ignore: [spec.secretObjects, spec.parameters]

  - match: { group: secrets-store.csi.x-k8s.io, kinds: [SecretProviderClassPodStatus] }
    status:
      state: { field: status.mounted, ready: ['true'], progressing: ['false'] }
    controller:
      labels: { app: csi-secrets-store }
