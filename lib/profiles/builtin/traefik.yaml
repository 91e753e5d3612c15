version: 1
name: traefik
operator: Traefik
source: >-
  CRDs and Helm chart of v3.7.11. Traefik's own source was not read.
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
