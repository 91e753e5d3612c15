version: 1
name: opentelemetry
operator: OpenTelemetry Operator
source: >-
  CRDs, API types, manifests and controllers at commit be8944414a87, after v0.158.0.
kinds:
  - match: { group: opentelemetry.io }
    controller:
      labels: { app.kubernetes.io/name: opentelemetry-operator }
    phrases:
      suspended: [Skipping reconciliation for unmanaged]
      # Older versions say this on every pass over a collector that sets no port for its own metrics.
      ignore: ['using 8888 default value: missing port in address']

  - match: { group: opentelemetry.io, kinds: [OpenTelemetryCollector, TargetAllocator] }
    status:
      suspend:
        - { field: spec.managementState, value: unmanaged }
    references:
      ignore: [spec.config]

  - match: { group: opentelemetry.io, kinds: [OpenTelemetryCollector] }
    status: { readyCounts: [status.scale.statusReplicas] }

  # Their statuses hold only a version and an image.
  - match: { group: opentelemetry.io, kinds: [OpAMPBridge, TargetAllocator] }
    status: { optional: true }

  # A sidecar has no workload of its own to report on.
  - match:
      { group: opentelemetry.io, kinds: [OpenTelemetryCollector], fields: { spec.mode: [sidecar] } }
    status: { optional: true }

  # What it names is looked up in the namespace of each instrumented pod.
  - match: { group: opentelemetry.io, kinds: [Instrumentation] }
    status: { optional: true }
    references:
      ignore: [spec]
