version: 1
name: karpenter
operator: Karpenter
source: >-
  CRDs, API types, manifests and controllers of Karpenter at commit 2266468104f3 and of its AWS
  provider at commit 1d927085dd81, after v1.14.0.
kinds:
  - match: { group: karpenter.sh }
    status:
      # Replacing nodes is routine, and no fault in them.
      conditions:
        advisory: [Consolidatable, Disrupting, DisruptionReason, Drifted, Empty, Expired]
    controller: &controller
      labels: { app.kubernetes.io/name: karpenter }

  - match: { group: karpenter.sh, kinds: [NodeClaim] }
    phrases:
      # Some versions try to track the cost of every new claim before its launch has labelled it.
      ignore: ['from cost tracking: nodeclaim is missing required labels']

  - match: { group: karpenter.sh, kinds: [NodePool] }
    status:
      optional: true
      conditions: { failsWhenFalse: [NodeClassReady, ValidationSucceeded] }

  - match: { group: karpenter.k8s.aws }
    status:
      conditions: { ready: [Ready] }
    references:
      # These are names at AWS.
      ignore: [spec, status]
    controller: *controller
