version: 1
name: actions-runner
operator: Actions Runner Controller
source: >-
  Only the AutoscalingListener type, at commit 12401227d0f2.
kinds:
  - match: { group: actions.github.com, kinds: [AutoscalingListener] }
    status: { optional: true }
    references:
      # The Secret is in the namespace of the runner set, which names it too.
      ignore: [spec.githubConfigSecret]
