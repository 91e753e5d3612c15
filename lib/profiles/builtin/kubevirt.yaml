version: 1
name: kubevirt
operator: KubeVirt and CDI
source: >-
  Only the printable statuses of VirtualMachine, and CDI's DataVolume and StorageProfile types at
  commit 012a6e41b427.
kinds:
  - match: { group: kubevirt.io, kinds: [VirtualMachine] }
    status:
      # A machine that is stopped or paused is not ready, and has not failed.
      state: { field: status.printableStatus, suspended: [Paused, Stopped], partial: true }

  - match: { group: cdi.kubevirt.io, kinds: [DataVolume] }
    status:
      # These last until a machine uses the volume, or somebody uploads to it.
      state:
        {
          field: status.phase,
          waiting: [PendingPopulation, UploadReady, WaitForFirstConsumer],
          partial: true,
        }

  - match: { group: cdi.kubevirt.io, kinds: [StorageProfile] }
    status: { optional: true }
