version: 1
name: istio
operator: Istio
source: >-
  CRDs at commit b8f8791d9653, after 1.31.0-alpha.0, istiod's Helm chart at commit 0fa04527816b,
  and the parts of istiod that write statuses at commit 86c9f01fd735.
kinds:
  # Istio writes a status only where its analysis or an ambient mesh is switched on.
  - match: { group: networking.istio.io }
    status: { optional: true }
    controller: &istiod
      labels: { app: istiod }

  - match: { group: security.istio.io }
    status: { optional: true }
    controller: *istiod

  - match: { group: telemetry.istio.io }
    status: { optional: true }
    controller: *istiod

  - match: { group: extensions.istio.io }
    status: { optional: true }
    controller: *istiod

  - match: { group: networking.istio.io, kinds: [ServiceEntry] }
    status:
      conditions:
        failsWhenTrue: [istio.io/WaypointMissing]
        failsWhenFalse: [istio.io/WaypointBound]

  - match: { group: security.istio.io, kinds: [AuthorizationPolicy] }
    status:
      conditions: { failsWhenFalse: [WaypointAccepted, ZtunnelAccepted] }

  - match: { group: '*.istio.io', fields: { 'status.validationMessages[].level': [ERROR] } }
    status:
      state: { field: 'status.validationMessages[].level', failed: [ERROR] }

  # The Secret is in the namespace of the gateway's pods, which may be another one.
  - match: { group: networking.istio.io, kinds: [Gateway] }
    references:
      ignore: ['spec.servers[].tls']

  - match: { group: networking.istio.io, kinds: [EnvoyFilter] }
    references:
      ignore: [spec.configPatches]
