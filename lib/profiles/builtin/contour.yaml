version: 1
name: contour
operator: Contour
source: >-
  Only the status of HTTPProxy, at commit 0593def4fb3f.
kinds:
  - match: { group: projectcontour.io, kinds: [HTTPProxy] }
    status:
      # NotReconciled is the CRD's default, which stands until Contour has seen the proxy.
      state:
        field: status.currentStatus
        ready: [valid]
        progressing: [NotReconciled]
        failed: [invalid, orphaned]
        partial: true
