version: 1
name: metal3
operator: Metal3
source: >-
  Only the BareMetalHost type, at commit 0323439c5cb7.
kinds:
  - match: { group: metal3.io, kinds: [BareMetalHost] }
    status:
      state:
        field: status.provisioning.state
        # A host that is free to be used is well, although its Ready condition is False.
        ready: [available, ready]
        progressing:
          [deprovisioning, inspecting, match profile, preparing, provisioning, registering]
        waiting: [unmanaged]
        partial: true
      suspend: [{ field: 'metadata.annotations["baremetalhost.metal3.io/paused"]' }]
    references:
      fields:
        - { field: spec.bmc.credentialsName, kind: Secret, keys: [username, password] }

  - match:
      {
        group: metal3.io,
        kinds: [BareMetalHost],
        fields: { status.provisioning.state: [available, ready] },
      }
    checks:
      - rule: "!status.?conditions.orValue([]).exists(c, c.?reason.orValue('') == 'CriticalError')"
        message: a critical error from its management controller

  # A host stays in its provisioning state when it fails or is detached.
  - match:
      {
        group: metal3.io,
        kinds: [BareMetalHost],
        fields: { status.operationalStatus: [detached, error, servicing] },
      }
    status:
      state:
        {
          field: status.operationalStatus,
          progressing: [servicing],
          failed: [error],
          suspended: [detached],
        }
