version: 1
name: kubevirt
operator: KubeVirt
source: >-
  Only the printable statuses of VirtualMachine.
kinds:
  - match: { group: kubevirt.io, kinds: [VirtualMachine] }
    status:
      # A machine that is stopped or paused is not ready, and has not failed.
      state: { field: status.printableStatus, suspended: [Paused, Stopped], partial: true }
