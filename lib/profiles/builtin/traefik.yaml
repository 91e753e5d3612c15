version: 1
name: traefik
operator: Traefik
source: >-
  CRDs and Helm chart of v3.7.11, and parts of the provider that reads them, at commits
  00fdfa51824b and 0010476197c1.
kinds:
  - match: { group: traefik.io }
    status: { none: true }
    controller:
      labels: { app.kubernetes.io/name: traefik }

  - match: { group: traefik.io, kinds: [IngressRoute, IngressRouteTCP] }
    references:
      fields:
        - { field: spec.tls.secretName, kind: Secret }

  - match: { group: traefik.io, kinds: [Middleware] }
    references:
      fields:
        - { field: spec.basicAuth.secret, kind: Secret }
        - { field: spec.digestAuth.secret, kind: Secret }
      ignore: [spec.plugin]

  - match: { group: traefik.io, kinds: [TLSStore] }
    references:
      fields:
        - { field: spec.defaultCertificate.secretName, kind: Secret }
        - { field: 'spec.certificates[].secretName', kind: Secret }

  - match: { group: traefik.io, kinds: [ServersTransport] }
    references:
      fields:
        - { field: 'spec.certificatesSecrets[]', kind: Secret }
        - { field: 'spec.rootCAsSecrets[]', kind: Secret }
        - { field: 'spec.rootCAs[].secret', kind: Secret }
