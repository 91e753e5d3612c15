version: 1
name: heat
operator: Sylva's HeatStack
source: >-
  Only manifests, in sylva-core at commit fd968edcf883.
kinds:
  - match: { group: heatoperator.sylva, kinds: [HeatStack] }
    references:
      fields:
        - { field: spec.identityRef, kind: Secret }
        - { field: spec.outputConfigMap.name, kind: ConfigMap, role: output }
      ignore: [spec.heatStack]
    phrases:
      suspended: [Reconciliation is suspended]
    identity: status.stackID
