version: 1
name: velero
operator: Velero
source: >-
  CRDs, API types, manifests and controllers at commit d30d389b5606, after v1.18.1.
kinds:
  - match:
      {
        group: velero.io,
        kinds: [Backup, BackupRepository, BackupStorageLocation, Restore, Schedule],
      }
    controller:
      name: velero
      labels: { deploy: velero }

  - match: { group: velero.io, kinds: [Backup, Restore] }
    status:
      run: true
      state:
        field: status.phase
        # In the last two some items have failed, but the work goes on.
        progressing:
          [ReadyToStart, FinalizingPartiallyFailed, WaitingForPluginOperationsPartiallyFailed]
        failed: [Failed, FailedValidation, PartiallyFailed]
        partial: true

  - match:
      { group: velero.io, kinds: [DataDownload, DataUpload, PodVolumeBackup, PodVolumeRestore] }
    status:
      run: true
      state:
        field: status.phase
        progressing: [Accepted, Prepared, Canceling]
        failed: [Canceled, Failed]
        partial: true
    phrases:
      # The update met a conflict.
      ignore: [status and will try it again later]

  - match: { group: velero.io, kinds: [DeleteBackupRequest, DownloadRequest, ServerStatusRequest] }
    status: { run: true }

  - match: { group: velero.io, kinds: [Schedule] }
    status:
      suspend: [spec.paused]
    schedule: { cron: spec.schedule, lastRun: status.lastBackup }
    phrases:
      suspended: ['is paused, skip']

  - match: { group: velero.io, kinds: [BackupStorageLocation] }
    status:
      state: { field: status.phase, ready: [Available], failed: [Unavailable], partial: true }
    references:
      fields:
        - { field: spec.credential.name, kind: Secret }
      ignore: [spec.config]
    heartbeat: { field: status.lastValidationTime, period: spec.validationFrequency }

  - match: { group: velero.io, kinds: [BackupRepository] }
    status:
      state: { field: status.phase, failed: [NotReady], partial: true }

  # Its CRD has a phase, which nothing writes.
  - match: { group: velero.io, kinds: [VolumeSnapshotLocation] }
    status: { optional: true }
