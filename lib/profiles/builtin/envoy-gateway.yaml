version: 1
name: envoy-gateway
operator: Envoy Gateway
source: >-
  CRDs, API types, manifests and controllers at commit d32f28294245, after v1.9.0.
kinds:
  - match: { group: gateway.envoyproxy.io }
    status:
      conditions:
        failsWhenFalse: [Programmed]
        # A more specific policy takes its place on some routes, which is how they are meant to be used.
        advisory: [Merged, Overridden]
    controller:
      labels: { control-plane: envoy-gateway }

  - match: { group: gateway.envoyproxy.io, kinds: [EnvoyPatchPolicy] }
    references:
      # These are names in Envoy.
      ignore: [spec.jsonPatches]

  - match: { group: gateway.envoyproxy.io, kinds: [EnvoyProxy, HTTPRouteFilter] }
    status: { optional: true }
