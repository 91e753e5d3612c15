version: 1
name: longhorn
operator: Longhorn
source: >-
  CRDs of v1.6.1-rc3, which do not list the values of their states.
kinds:
  - match: { group: longhorn.io }
    controller:
      labels: { app: longhorn-manager }

  - match: { group: longhorn.io, kinds: [Volume] }
    status:
      state:
        { field: status.robustness, ready: [healthy], failed: [degraded, faulted], partial: true }
      conditions:
        advisory: [Restore, restore, TooManySnapshots, toomanysnapshots, WaitForBackingImage]
    references:
      # This is the last workload that used it.
      ignore: [status.kubernetesStatus]

  # A volume that nothing uses is detached, and its robustness is then not known.
  - match:
      {
        group: longhorn.io,
        kinds: [Volume],
        fields: { status.state: [detached], status.robustness: [unknown] },
      }
    status:
      state: { field: status.state, ready: [detached] }

  - match: { group: longhorn.io, kinds: [Backup, SystemBackup, SystemRestore] }
    status: { run: true }

  - match:
      { group: longhorn.io, kinds: [BackupVolume, Orphan, RecurringJob, Setting, VolumeAttachment] }
    status: { optional: true, run: false }
