version: 1
name: capsule
operator: Capsule
source: >-
  Only the Events that its webhooks record on a Tenant, at commit 65a4e19e028f.
kinds:
  - match: { group: capsule.clastix.io, kinds: [Tenant] }
    phrases:
      # The tenant's policy has turned down somebody's request, as it is meant to.
      ignore: [is forbidden for the current Tenant]
