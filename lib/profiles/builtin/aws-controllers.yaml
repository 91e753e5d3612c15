version: 1
name: aws-controllers
operator: AWS Controllers for Kubernetes
source: >-
  Only the conditions that all its controllers share, at commit 0e3ba692e1c5.
kinds:
  - match: { group: '*.services.k8s.aws' }
    status:
      # An error has a condition of its own, so a resource that is merely not synced is on its way.
      healthCheckExprs:
        failed: >-
          status.?conditions.orValue([]).exists(c,
            c.type in ['ACK.Terminal', 'ACK.Recoverable'] && c.status == 'True' ||
            c.type == 'ACK.ReferencesResolved' && c.status == 'False')
        # Some controllers call a resource synced as soon as AWS has begun to create it.
        inProgress: >-
          status.exists(key,
            key.matches('(?i)(status|state)$') && status[key] in ['CREATING', 'creating'])
        current: >-
          status.?conditions.orValue([]).exists(c,
            c.type in ['ACK.ResourceSynced', 'Ready'] && c.status == 'True')
