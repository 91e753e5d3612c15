version: 1
name: longhorn
operator: Longhorn
source: >-
  CRDs, API types and controllers at commit 5ddaa369fa7e, after v1.12.1, and the Helm chart of
  v1.6.1-rc3.
kinds:
  - match: { group: longhorn.io }
    controller:
      labels: { app: longhorn-manager }

  - match: { group: longhorn.io, kinds: [Volume] }
    status:
      state:
        { field: status.robustness, ready: [healthy], failed: [degraded, faulted], partial: true }
      conditions:
        failsWhenTrue: [BackingImageIncompatible]
        advisory:
          [
            OfflineRebuilding,
            Restore,
            restore,
            TooManySnapshots,
            toomanysnapshots,
            WaitForBackingImage,
          ]
    references:
      # This is the last workload that used it.
      ignore: [status.kubernetesStatus]
    phrases:
      # The time is empty, because a new replica has never been healthy.
      ignore: ['after it was last healthy: cannot parse timestamp :']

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
      {
        group: longhorn.io,
        kinds: [BackingImage, BackupVolume, Orphan, RecurringJob, Setting, VolumeAttachment],
      }
    status: { optional: true, run: false }

  - match: { group: longhorn.io, kinds: [Node] }
    status:
      conditions:
        ready: [Ready]
        # These tell of a cordon, and of what the host lacks for features that may not be in use.
        advisory:
          [
            HugePagesAvailable,
            KernelModulesLoaded,
            Multipathd,
            NFSClientInstalled,
            RequiredPackages,
            Schedulable,
          ]

  - match: { group: longhorn.io, kinds: [BackupTarget] }
    status:
      conditions: { failsWhenTrue: [Unavailable] }
