version: 1
name: external-dns
operator: ExternalDNS
source: >-
  The DNSEndpoint type at commit 09bd63f88bab.
kinds:
  - match: { group: externaldns.k8s.io, kinds: [DNSEndpoint] }
    status:
      # A version without conditions writes only observedGeneration.
      optional: true
      conditions: { failsWhenTrue: [PartiallyInvalid] }
