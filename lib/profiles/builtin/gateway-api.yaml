version: 1
name: gateway-api
operator: Gateway API
source: >-
  CRDs and API types at commit 4564255ac2c3. Each implementation brings its own controller.
kinds:
  - match: { group: gateway.networking.k8s.io }
    status:
      conditions:
        failsWhenTrue: [Conflicted, PartiallyInvalid]
        advisory: [InsecureFrontendValidationMode, OverlappingTLSConfig, SupportedVersion]

  - match: { group: gateway.networking.k8s.io, kinds: [ReferenceGrant] }
    status: { none: true }
    references:
      # A grant permits a reference. It does not make one.
      ignore: [spec]
