version: 1
name: strimzi
operator: Strimzi
source: >-
  CRDs, manifests and controllers at commit 8541da1e336b, after 1.2.0.
kinds:
  - match: { group: kafka.strimzi.io }
    status:
      conditions: { advisory: [Warning] }
      suspend: ['metadata.annotations["strimzi.io/pause-reconciliation"]']
    phrases:
      # Another reconciliation of the same resource holds the lock.
      ignore: [The resource will be re-queued for later]

  # Topics and users have operators of their own, beside each Kafka cluster.
  - match:
      {
        group: kafka.strimzi.io,
        kinds:
          [Kafka, KafkaBridge, KafkaConnect, KafkaConnector, KafkaMirrorMaker2, KafkaRebalance],
      }
    controller: &controller
      labels: { strimzi.io/kind: cluster-operator }

  - match: { group: kafka.strimzi.io, kinds: [KafkaTopic] }
    status:
      suspend:
        - metadata.annotations["strimzi.io/pause-reconciliation"]
        - { field: 'metadata.annotations["strimzi.io/managed"]', value: 'false' }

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
    controller: *controller
