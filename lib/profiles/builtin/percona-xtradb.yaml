version: 1
name: percona-xtradb
operator: Percona XtraDB Cluster
source: >-
  The type of a cluster at commit 003a9f319d7e, and how its status is set at commit 03965aa7f74a.
  Both are of early versions.
kinds:
  - match: { group: pxc.percona.com, kinds: [PerconaXtraDBCluster] }
    status:
      # Its conditions are a journal of earlier states, in which every entry stays True.
      state:
        {
          field: status.state,
          ready: [ready],
          progressing: [initializing],
          failed: [error],
          partial: true,
        }
    references:
      fields:
        # Only a cluster that encrypts its data needs this Secret.
        - { field: spec.vaultSecretName, kind: Secret, optional: true }
