version: 1
name: calico
operator: Calico
source: >-
  CRDs, API types and controllers of the Tigera operator at commit 40788b9b6bef, before v1.45.0.
kinds:
  - match: { group: crd.projectcalico.org }
    status: { optional: true }

  - match: { group: projectcalico.org }
    status: { optional: true }

  - match: { group: operator.tigera.io }
    status:
      conditions: { failsWhenTrue: [Degraded] }
    controller:
      labels: { k8s-app: tigera-operator }

  - match:
      {
        group: operator.tigera.io,
        kinds:
          [
            GatewayAPI,
            ImageSet,
            ManagementCluster,
            NonClusterHost,
            TLSPassThroughRoute,
            TLSTerminatedRoute,
          ],
      }
    status: { optional: true }
