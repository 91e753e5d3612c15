version: 1
name: tekton
operator: Tekton
source: >-
  CRDs and manifests of Triggers v0.36.0, and of Pipelines only the Task type, at commit
  1027f728dd31.
kinds:
  - match: { group: tekton.dev, kinds: [CustomRun, PipelineRun, TaskRun] }
    status:
      run: true
      conditions: { ready: [Succeeded] }
    references:
      # These are copies of the definitions that it ran.
      ignore: [status.pipelineSpec, status.taskSpec, status.provenance]
    controller:
      labels: { app: tekton-pipelines-controller }

  # What these name is looked up when they run, and often through a parameter.
  - match: { group: tekton.dev, kinds: [ClusterTask, StepAction, Task, VerificationPolicy] }
    status: { none: true }
    references:
      ignore: [spec]

  - match: { group: tekton.dev, kinds: [Pipeline] }
    status: { none: true }

  - match: { group: triggers.tekton.dev }
    controller:
      labels: { app: tekton-triggers-controller }

  - match:
      {
        group: triggers.tekton.dev,
        kinds: [ClusterTriggerBinding, Trigger, TriggerBinding, TriggerTemplate],
      }
    status: { optional: true }
    references:
      ignore: [spec.resourcetemplates]
