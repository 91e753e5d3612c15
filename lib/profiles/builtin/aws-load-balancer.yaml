version: 1
name: aws-load-balancer
operator: AWS Load Balancer Controller
source: >-
  CRDs, manifests and controllers at commit 225f44568848, after v3.5.0.
kinds:
  - match: { group: elbv2.k8s.aws, kinds: [TargetGroupBinding] }
    # Older versions write only observedGeneration.
    status: { optional: true }
    references:
      fields:
        - { field: spec.serviceRef.name, kind: Service }
      ignore: [spec.targetGroupName]
    controller:
      labels: { app.kubernetes.io/name: aws-load-balancer-controller }

  - match: { group: elbv2.k8s.aws, kinds: [ALBTargetControlConfig, IngressClassParams] }
    status: { none: true }
