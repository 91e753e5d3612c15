version: 1
name: rabbitmq
operator: RabbitMQ
source: >-
  CRDs, API types, manifests and controllers of the cluster operator at commit 06cda8e8e1a9, and
  of the topology operator at commit e736e2df95cd.
kinds:
  - match: { group: rabbitmq.com, kinds: [Shovel] }
    references:
      fields:
        - { field: spec.uriSecret.name, kind: Secret, keys: [srcUri, destUri] }

  - match: { group: rabbitmq.com, kinds: [Federation] }
    references:
      fields:
        - { field: spec.uriSecret.name, kind: Secret, keys: [uri] }

  - match:
      group: rabbitmq.com
      kinds:
        - Binding
        - Exchange
        - Federation
        - OperatorPolicy
        - Permission
        - Policy
        - Queue
        - SchemaReplication
        - Shovel
        - SuperStream
        - TopicPermission
        - User
        - Vhost
    references:
      fields:
        - field: spec.rabbitmqClusterReference.connectionSecret.name
          kind: Secret
          namespaceField: spec.rabbitmqClusterReference.namespace
          keys: [uri, username, password]
    controller:
      labels: { app.kubernetes.io/name: messaging-topology-operator }
    phrases:
      success: [Successfully declare, SuccessfulDeclare]

  - match: { group: rabbitmq.com, kinds: [User] }
    references:
      fields:
        - { field: spec.importCredentialsSecret.name, kind: Secret }
        - { field: status.credentials.name, kind: Secret, role: output }

  - match: { group: rabbitmq.com, kinds: [RabbitmqCluster] }
    status:
      conditions:
        advisory: [NoWarnings]
      suspend: ['metadata.labels["rabbitmq.com/pauseReconciliation"]']
    references:
      fields:
        - { field: status.binding.name, kind: Secret, role: output }
    controller:
      labels: { app.kubernetes.io/name: rabbitmq-cluster-operator }
    phrases:
      suspended: [Not reconciling RabbitmqCluster, PausedReconciliation]
      ignore: [because of conflict; requeueing, quorum status due to conflict]
