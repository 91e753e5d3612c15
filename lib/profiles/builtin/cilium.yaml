version: 1
name: cilium
operator: Cilium
source: >-
  The network policy type at commit 00b34c01e368 and the CRD of IP pools at commit 33beb46c3999.
  Of the operator, the validator of policies at commit 0609eefdd7ea, the controller of IP pools at
  026740195c43 and that of BGP peers at 100b93f5e13b. The agent was not read.
kinds:
  - match: { group: cilium.io }
    status: { optional: true }

  - match: { group: cilium.io, kinds: [CiliumClusterwideNetworkPolicy, CiliumNetworkPolicy] }
    status:
      conditions: { ready: [Valid] }
    references:
      # A policy may select what does not exist yet.
      ignore: [spec, specs]
    controller: &operator
      labels: { io.cilium/app: operator }

  - match: { group: cilium.io, kinds: [CiliumBGPClusterConfig, CiliumLoadBalancerIPPool] }
    status:
      conditions:
        failsWhenTrue:
          [cilium.io/ConflictingClusterConfig, cilium.io/MissingPeerConfigs, cilium.io/PoolConflict]
        # The first three are always Unknown, and hold a count in their message.
        advisory:
          [cilium.io/IPsAvailable, cilium.io/IPsTotal, cilium.io/IPsUsed, cilium.io/NoMatchingNode]
    controller: *operator

  - match: { group: cilium.io, kinds: [CiliumBGPPeerConfig] }
    status:
      conditions: { failsWhenTrue: [cilium.io/MissingAuthSecret] }
    references:
      # The Secret is in a namespace that only the operator's settings name.
      ignore: [spec.authSecretRef]
    controller: *operator
