version: 1
name: vault-secrets
operator: Vault Secrets Operator
source: >-
  The VaultStaticSecret type at commit 00682466c445, and the types that its kinds share at commit
  012bfd5302a0.
kinds:
  - match:
      {
        group: secrets.hashicorp.com,
        kinds: [VaultDynamicSecret, VaultPKISecret, VaultStaticSecret],
      }
    references:
      fields:
        # The Secret is beside the resource, because spec.namespace is a namespace in Vault.
        - { field: spec.destination.name, kind: Secret, role: output }

  - match: { group: secrets.hashicorp.com, kinds: [VaultStaticSecret] }
    status: { observedGeneration: status.lastGeneration }
