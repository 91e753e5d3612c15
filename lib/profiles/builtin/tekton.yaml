version: 1
name: tekton
operator: Tekton
source: >-
  CRDs, API types, manifests and controllers of Pipelines at commit 3ee1745ae5b2, and the CRDs and
  manifests of Triggers at commit 088902973c89.
kinds:
  - match: { group: tekton.dev, kinds: [CustomRun, PipelineRun, TaskRun] }
    status:
      run: true
      conditions: { ready: [Succeeded] }
      # It was created on hold, and starts when somebody clears this field.
      state: { field: spec.status, waiting: [PipelineRunPending, TaskRunPending], partial: true }
    references:
      # A run keeps a copy of its definition, which may also come from a registry or from Git.
      ignore:
        [spec.pipelineRef, spec.taskRef, status.pipelineSpec, status.taskSpec, status.provenance]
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
