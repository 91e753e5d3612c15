version: 1
name: cilium
operator: Cilium
source: >-
  Only the CiliumNetworkPolicy type, at commit 00b34c01e368.
kinds:
  - match: { group: cilium.io }
    status: { optional: true }

  - match: { group: cilium.io, kinds: [CiliumClusterwideNetworkPolicy, CiliumNetworkPolicy] }
    status:
      conditions: { ready: [Valid] }
    references:
      # A policy may select what does not exist yet.
      ignore: [spec, specs]
