version: 1
name: argo
operator: Argo CD, Rollouts, Workflows and Events
source: >-
  CRDs and manifests in the Helm charts of Argo CD v3.4.4, Workflows v4.0.6 and Events v1.9.10,
  parts of Argo CD's API types and application controller at commit 00e5285f28db, and the API
  types and controller of Rollouts at commit 9f8d111d8f8e. The source of ApplicationSets,
  Workflows and Events was not read.
kinds:
  - match: { group: argoproj.io, kinds: [Application] }
    status:
      state:
        field: status.health.status
        ready: [Healthy]
        progressing: [Progressing]
        failed: [Degraded, Missing]
        suspended: [Suspended]
        partial: true
      # These tell of objects that the application does not manage.
      conditions: { advisory: [ExcludedResourceWarning, OrphanedResourceWarning] }
    checks:
      # Its conditions have no status. One that is listed holds.
      - rule: "!status.?conditions.orValue([]).exists(c, c.type.endsWith('Error'))"
        message: an error in its conditions
    references:
      # These may be in another cluster.
      ignore:
        [
          spec.destination,
          spec.ignoreDifferences,
          status.resources,
          status.operationState,
          status.history,
          status.sync,
        ]
    controller:
      labels: { app.kubernetes.io/name: argocd-application-controller }
    phrases:
      # After a miss in its cache, the controller works the difference out afresh.
      ignore: ['cache: key is missing']

  # With a project or a destination that it cannot use, the controller does not look at health.
  - match:
      group: argoproj.io
      kinds: [Application]
      fields:
        status.health.status: ['', Unknown]
        'status.conditions[].type': &unusable [InvalidSpecError, UnknownError]
    status:
      state: { field: 'status.conditions[].type', failed: *unusable }

  - match: { group: argoproj.io, kinds: [ApplicationSet] }
    status:
      conditions: { failsWhenTrue: [ErrorOccurred] }
    references:
      ignore: [spec.template]
    controller:
      labels: { app.kubernetes.io/name: argocd-applicationset-controller }

  - match: { group: argoproj.io, kinds: [Rollout] }
    status:
      # A pause is a step of the rollout, during which the controller goes on working.
      state: { field: status.phase, failed: [Degraded], suspended: [Paused], partial: true }
      conditions: { failsWhenTrue: [InvalidSpec] }

  - match: { group: argoproj.io, kinds: [AnalysisRun, Experiment, Workflow] }
    status: { run: true }

  - match: { group: argoproj.io, kinds: [CronWorkflow] }
    status:
      optional: true
      conditions: { failsWhenTrue: [SubmissionError] }
      suspend: [spec.suspend]
    references:
      ignore: [status.active]
    schedule:
      { cron: 'spec.schedules[]', timeZone: spec.timezone, lastRun: status.lastScheduledTime }

  # Before v3.6 there was a single schedule.
  - match: { group: argoproj.io, kinds: [CronWorkflow], fields: { 'spec.schedules[]': [''] } }
    schedule: { cron: spec.schedule, timeZone: spec.timezone, lastRun: status.lastScheduledTime }

  - match:
      {
        group: argoproj.io,
        kinds:
          [
            AnalysisTemplate,
            ClusterAnalysisTemplate,
            ClusterWorkflowTemplate,
            WorkflowEventBinding,
            WorkflowTaskResult,
            WorkflowTemplate,
          ],
      }
    status: { none: true }

  - match: { group: argoproj.io, kinds: [AppProject, WorkflowArtifactGCTask, WorkflowTaskSet] }
    status: { optional: true }

  - match: { group: argoproj.io, kinds: [AnalysisRun, Experiment, Rollout] }
    controller:
      labels:
        { app.kubernetes.io/name: argo-rollouts, app.kubernetes.io/component: rollouts-controller }

  - match: { group: argoproj.io, kinds: [CronWorkflow, Workflow] }
    controller:
      labels: { app.kubernetes.io/name: argo-workflows-workflow-controller }

  - match: { group: argoproj.io, kinds: [EventBus, EventSource, Sensor] }
    controller:
      labels: { app.kubernetes.io/name: argo-events-controller-manager }
