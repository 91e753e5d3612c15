version: 1
name: strimzi
operator: Strimzi
source: >-
  Only the states of KafkaRebalance and the pause annotation, at commit 4c400c83ff35.
kinds:
  - match: { group: kafka.strimzi.io }
    status:
      conditions: { advisory: [Warning] }
      suspend: ['metadata.annotations["strimzi.io/pause-reconciliation"]']

  - match: { group: kafka.strimzi.io, kinds: [KafkaUser] }
    references:
      fields:
        - { field: status.secret, kind: Secret, role: output }
      # These are names in Kafka.
      ignore: [spec.authorization]

  - match: { group: kafka.strimzi.io, kinds: [KafkaConnector] }
    checks:
      - rule: "!status.?connectorStatus.?tasks.orValue([]).exists(task, task.state == 'FAILED')"
        message: a task that has failed
    references:
      ignore: [spec.config]

  - match:
      {
        group: kafka.strimzi.io,
        kinds: [KafkaRebalance],
        fields: { 'status.conditions[].type': [ProposalReady] },
      }
    status:
      state: { field: 'status.conditions[].type', waiting: [ProposalReady] }

  - match: { group: kafka.strimzi.io, kinds: [KafkaNodePool] }
    status: { optional: true }

  - match: { group: core.strimzi.io, kinds: [StrimziPodSet] }
    references:
      ignore: [spec.pods]
