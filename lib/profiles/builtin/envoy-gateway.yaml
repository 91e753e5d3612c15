version: 1
name: envoy-gateway
operator: Envoy Gateway
source: >-
  Only the EnvoyPatchPolicy type, at commit 00736c97c63b.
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
