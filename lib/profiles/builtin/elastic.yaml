version: 1
name: elastic
operator: Elastic Cloud on Kubernetes
source: >-
  CRDs, API types, manifests and controllers at commit 7b93383d8ec1, after v3.5.0.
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
      name: elastic-operator
      labels: { control-plane: elastic-operator }
    phrases:
      suspended: [currently not managed by this controller]
      ignore: [synced flush failed with 409 CONFLICT]

  - match: { group: elasticsearch.k8s.elastic.co }
    status:
      conditions: { advisory: [ResourcesAwareManagement] }
    references:
      fields:
        - { field: 'spec.secureSettings[].secretName', kind: Secret }
      ignore: ['spec.nodeSets[].config']
