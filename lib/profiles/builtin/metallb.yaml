version: 1
name: metallb
operator: MetalLB
source: >-
  CRDs, manifests and controllers at commit 7938d3f89b8b, after v0.16.1.
kinds:
  - match: { group: metallb.io }
    status: { optional: true }

  - match: { group: metallb.io, kinds: [BGPAdvertisement, L2Advertisement] }
    references:
      fields:
        - { field: 'spec.ipAddressPools[]', group: metallb.io, kind: IPAddressPool }

  - match: { group: metallb.io, kinds: [BGPPeer] }
    references:
      fields:
        - { field: spec.bfdProfile, group: metallb.io, kind: BFDProfile }
        - { field: spec.passwordSecret.name, kind: Secret, keys: [password] }

  - match: { group: metallb.io, kinds: [ConfigurationState] }
    status:
      state: { field: status.result, ready: [Valid], failed: [Invalid] }

  - match: { group: metallb.io, kinds: [IPAddressPool] }
    controller:
      labels: { app: metallb, component: controller }
