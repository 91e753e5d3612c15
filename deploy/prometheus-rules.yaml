# Example rules. Every web process reports the whole database, so they take max(), never sum().
groups:
  - name: crosscheck
    rules:
      - alert: CrosscheckDown
        expr: absent(crosscheck_database_up == 1)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: No Crosscheck is running and able to read its database.

      - alert: CrosscheckClusterNotLive
        expr: max by (cluster, source) (crosscheck_source_state{state="live"}) == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Crosscheck cannot see {{ $labels.cluster }}, so its findings are out of date.

      - alert: CrosscheckCollectorSilent
        expr: min by (cluster, source) (crosscheck_source_commit_age_seconds) > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Nothing is being stored for {{ $labels.cluster }}.

      - alert: CrosscheckKindsUnwatched
        expr: max by (cluster) (crosscheck_kinds{state=~"forbidden|failing"}) > 0
        for: 30m
        labels: { severity: info }
        annotations:
          summary: Crosscheck cannot read some kinds in {{ $labels.cluster }}.

      - alert: CrosscheckAlertsFailing
        expr: max by (receiver) (crosscheck_alert_consecutive_failures) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Crosscheck cannot notify {{ $labels.receiver }}.

      # Leave this out if Crosscheck notifies Alertmanager itself.
      - alert: CrosscheckCriticalFindings
        expr: max by (cluster, rule) (crosscheck_findings{severity="critical", muted="false"}) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: '{{ $value }} critical findings of {{ $labels.rule }} in {{ $labels.cluster }}.'
