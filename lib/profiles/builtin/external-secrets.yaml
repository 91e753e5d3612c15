version: 1
name: external-secrets
operator: External Secrets
source: >-
  CRDs, API types, manifests and controllers at commit cc5bfbc2234a, Helm chart 2.9.0.
kinds:
  - match: { group: external-secrets.io }
    controller:
      labels: { app.kubernetes.io/name: external-secrets }

  - match: { group: external-secrets.io, kinds: [ExternalSecret] }
    status:
      conditions: { ready: [Ready] }
    references:
      fields:
        - { field: spec.target.name, kind: Secret, role: output, optional: true }
      # These are names at the provider, or keys to be written.
      ignore:
        [
          'spec.data[].remoteRef',
          'spec.data[].secretKey',
          'spec.dataFrom[].extract',
          'spec.dataFrom[].find',
        ]
    phrases:
      success: [reconciled secret]
      ignore: [ignoring expected error during finalizer removal]

  # Only under these policies must the Secret exist.
  - match:
      group: external-secrets.io
      kinds: [ExternalSecret]
      fields:
        spec.target.creationPolicy: ['', Owner]
        spec.target.deletionPolicy: ['', Retain]
        spec.target.manifest.kind: ['']
    references:
      fields:
        - { field: spec.target.name, kind: Secret, role: output, default: '{name}' }

  - match:
      {
        group: external-secrets.io,
        kinds: [ExternalSecret],
        fields: { spec.refreshPolicy: ['', Periodic], spec.target.immutable: ['', 'false'] },
      }
    heartbeat: { field: status.refreshTime, period: spec.refreshInterval }

  - match: { group: external-secrets.io, kinds: [ClusterExternalSecret] }
    references:
      ignore: [spec.externalSecretSpec]

  - match: { group: generators.external-secrets.io }
    status: { optional: true }
