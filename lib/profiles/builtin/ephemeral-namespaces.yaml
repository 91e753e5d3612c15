version: 1
name: ephemeral-namespaces
operator: Red Hat's ephemeral namespaces
source: >-
  Source code at commit 42e2dd83e2dd.
kinds:
  - match:
      group: ''
      kinds: [Namespace]
      labels: { operator-ns: 'true' }
    status:
      state:
        field: metadata.annotations.env-status
        ready: [ready]
        progressing: [creating]
        failed: [error]
        deleting: [deleting]
    controller: &controller
      labels: { operator-name: ephemeral-namespace-operator }
    phrases:
      success: [successfully created namespace, namespace ready]

  - match: { group: cloud.redhat.com, kinds: [NamespacePool] }
    pool:
      size: spec.size
      ready: status.ready
      members: { kind: Namespace }
    references:
      # These are templates for what goes into each Namespace.
      ignore: [spec.clowdenvironment, spec.limitrange, spec.resourcequotas]
    controller: *controller

  - match: { group: cloud.redhat.com, kinds: [NamespaceReservation] }
    references:
      fields:
        - { field: spec.pool, group: cloud.redhat.com, kind: NamespacePool, default: default }
        - { field: status.namespace, kind: Namespace, role: output }
    controller: *controller
