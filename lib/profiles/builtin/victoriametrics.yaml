version: 1
name: victoriametrics
operator: VictoriaMetrics Operator
source: >-
  CRDs, API types, manifests and controllers at commit d0d258c86b5a, after v0.74.1.
kinds:
  - match: { group: operator.victoriametrics.com }
    status:
      state:
        field: status.updateStatus
        ready: [operational]
        progressing: [expanding]
        failed: [failed]
        suspended: [paused, ignored]
        partial: true
      suspend: [spec.paused]
    controller:
      labels: { app.kubernetes.io/name: victoria-metrics-operator }

  # These get a status only once an agent or an alerter selects them.
  - match:
      group: operator.victoriametrics.com
      kinds:
        [
          VMAlertmanagerConfig,
          VMNodeScrape,
          VMPodScrape,
          VMProbe,
          VMRule,
          VMScrapeConfig,
          VMServiceScrape,
          VMStaticScrape,
          VMUser,
        ]
    status: { optional: true }
    references:
      ignore: [spec.groups]
