version: 1
name: agones
operator: Agones
source: >-
  Only the GameServerSet type, at commit 16862f338f89.
kinds:
  # A server that has been handed out is no longer counted as ready, and is well.
  - match: { group: agones.dev, kinds: [Fleet, GameServerSet] }
    status:
      readyCounts: [status.readyReplicas, status.reservedReplicas, status.allocatedReplicas]
