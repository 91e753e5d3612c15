version: 1
name: flagger
operator: Flagger
source: >-
  Only the status of Canary, at commit 0df43bacfceb.
kinds:
  - match: { group: flagger.app, kinds: [Canary] }
    status:
      # Both wait for somebody to confirm the next step.
      state: { field: status.phase, waiting: [Waiting, WaitingPromotion], partial: true }
