version: 1
name: cilium
operator: Cilium
source: >-
  The network policy type at commit 00b34c01e368, the CRD of IP pools at commit 33beb46c3999, and
  the conditions of IP pools and BGP. The controllers were not read.
kinds:
  - match: { group: cilium.io }
    status: { optional: true }

  - match: { group: cilium.io, kinds: [CiliumClusterwideNetworkPolicy, CiliumNetworkPolicy] }
    status:
      conditions: { ready: [Valid] }
    references:
      # A policy may select what does not exist yet.
      ignore: [spec, specs]

  - match: { group: cilium.io, kinds: [CiliumBGPClusterConfig, CiliumLoadBalancerIPPool] }
    status:
      conditions:
        failsWhenTrue:
          [cilium.io/ConflictingClusterConfig, cilium.io/MissingPeerConfigs, cilium.io/PoolConflict]
        # The first three are always Unknown, and hold a count in their message.
        advisory:
          [cilium.io/IPsAvailable, cilium.io/IPsTotal, cilium.io/IPsUsed, cilium.io/NoMatchingNode]
    controller:
      labels: { io.cilium/app: operator }
