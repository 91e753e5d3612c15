version: 1
name: aiven
operator: Aiven
source: >-
  Source code at commit f15ffef091a2.
kinds:
  - match: { group: aiven.io }
    status:
      conditions:
        ready: [Running]
        failure: [Error]
      observedGeneration: metadata.annotations["controllers.aiven.io/generation-was-processed"]
    references:
      fields:
        - field: spec.connInfoSecretTarget.name
          kind: Secret
          role: output
          unless: spec.connInfoSecretTargetDisabled
      # These are names at Aiven.
      ignore: [spec.project, spec.serviceName, spec.userConfig]
    phrases:
      success: [instance was successfully reconciled, InstanceIsRunning]
      # The request was accepted, and the service is not yet up.
      ignore: [CreatedOrUpdatedAtAiven, PreconditionsAreMet]

  # These write a Secret even where the spec names none.
  - match: { group: aiven.io, kinds: [Kafka, MySQL, OpenSearch, PostgreSQL, ServiceUser] }
    references:
      fields:
        - field: spec.connInfoSecretTarget.name
          kind: Secret
          role: output
          default: '{name}'
          unless: spec.connInfoSecretTargetDisabled
