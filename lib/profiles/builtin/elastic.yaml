version: 1
name: elastic
operator: Elastic Cloud on Kubernetes
source: >-
  Only the status of Elasticsearch (commit 0954820ddb74) and the annotations that stop
  reconciliation (commit 0d80df807db0).
kinds:
  - match: { group: '*.k8s.elastic.co' }
    status:
      state: { field: status.health, failed: [red], partial: true }
      suspend:
        - { field: 'metadata.annotations["eck.k8s.elastic.co/managed"]', value: 'false' }
        - metadata.annotations["common.k8s.elastic.co/pause"]
    references:
      ignore: [spec.config]
    controller:
      labels: { control-plane: elastic-operator }

  - match: { group: elasticsearch.k8s.elastic.co }
    status:
      conditions: { advisory: [ResourcesAwareManagement] }
    references:
      fields:
        - { field: 'spec.secureSettings[].secretName', kind: Secret }
      ignore: ['spec.nodeSets[].config']
