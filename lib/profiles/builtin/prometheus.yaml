version: 1
name: prometheus
operator: Prometheus Operator
source: >-
  CRDs, API types, manifests and controllers at commit 6adcebc5076c, after v0.93.0.
kinds:
  - match:
      {
        group: monitoring.coreos.com,
        kinds: [Alertmanager, Prometheus, PrometheusAgent, ThanosRuler],
      }
    status:
      conditions: { ready: [Available] }
      suspend: [spec.paused]
    references:
      fields:
        - { field: 'spec.secrets[]', kind: Secret }
        - { field: 'spec.configMaps[]', kind: ConfigMap }
    controller:
      labels: { app.kubernetes.io/name: prometheus-operator }
    phrases:
      suspended: [the resource is paused]

  # Available is Degraded while some pods are not ready, as in every rolling update.
  - match: { group: monitoring.coreos.com, fields: { 'status.conditions[].status': [Degraded] } }
    status:
      state: { field: 'status.conditions[].status', progressing: [Degraded], failed: ['False'] }

  # The operator falls back to an empty configuration.
  - match: { group: monitoring.coreos.com, kinds: [Alertmanager] }
    references:
      fields:
        - { field: spec.configSecret, kind: Secret, optional: true }

  # These get a status only behind a feature gate.
  - match:
      {
        group: monitoring.coreos.com,
        kinds:
          [AlertmanagerConfig, PodMonitor, Probe, PrometheusRule, ScrapeConfig, ServiceMonitor],
      }
    status: { optional: true }
    references:
      ignore: [spec.groups]
