version: 1
name: heat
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
