version: 1
name: cert-manager
operator: cert-manager
source: >-
  CRDs, API types, manifests and controllers at commit 2d0d7f7f7424, after v1.21.0-beta.0.
kinds:
  - match: { group: cert-manager.io }
    status:
      conditions: { ready: [Ready] }
    controller: &controller
      labels: { app.kubernetes.io/name: cert-manager, app.kubernetes.io/component: controller }
    phrases: &phrases
      ignore: [re-queuing item due to optimistic locking on resource]

  - match: { group: cert-manager.io, kinds: [Certificate] }
    references:
      fields:
        - { field: spec.secretName, kind: Secret, role: output, keys: [tls.crt, tls.key] }
      # This Secret exists only while a certificate is being issued.
      ignore: [status.nextPrivateKeySecretName]
    expiry: status.notAfter

  - match: { group: cert-manager.io, kinds: [CertificateRequest] }
    status:
      run: true
      conditions:
        failsWhenTrue: [Denied, InvalidRequest]

  - match: { group: cert-manager.io, kinds: [Issuer] }
    references:
      fields:
        - { field: spec.ca.secretName, kind: Secret, keys: [tls.crt, tls.key] }
        - { field: spec.acme.privateKeySecretRef.name, kind: Secret, role: output }

  - match: { group: acme.cert-manager.io }
    status:
      run: true
      # In ACME, an order that is "ready" has still to be finalized.
      state:
        field: status.state
        ready: [valid]
        progressing: [pending, processing, ready]
        failed: [invalid, expired, errored]
    controller: *controller
    phrases: *phrases
