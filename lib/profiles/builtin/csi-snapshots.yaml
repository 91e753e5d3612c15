version: 1
name: csi-snapshots
operator: CSI snapshots
source: >-
  CRDs, manifests and controllers at commit afb2f0d85e00, after v8.6.0.
kinds:
  - match: { group: snapshot.storage.k8s.io, kinds: [VolumeSnapshot] }
    references:
      fields:
        - {
            field: status.boundVolumeSnapshotContentName,
            group: snapshot.storage.k8s.io,
            kind: VolumeSnapshotContent,
            role: output,
          }
    controller:
      labels: { app.kubernetes.io/name: snapshot-controller }

  # A snapshot outlives what it was taken from, and the class that it was taken with.
  - match:
      {
        group: snapshot.storage.k8s.io,
        kinds: [VolumeSnapshot],
        fields: { status.readyToUse: ['true'] },
      }
    references:
      ignore: [spec.source.persistentVolumeClaimName, spec.volumeSnapshotClassName]

  # With the Retain policy, content outlives its snapshot.
  - match:
      {
        group: snapshot.storage.k8s.io,
        kinds: [VolumeSnapshotContent],
        fields: { spec.deletionPolicy: [Retain] },
      }
    references:
      ignore: [spec.volumeSnapshotRef, spec.volumeSnapshotClassName]

  - match: { group: snapshot.storage.k8s.io, kinds: [VolumeSnapshotClass] }
    status: { none: true }

  - match: { group: groupsnapshot.storage.k8s.io, kinds: [VolumeGroupSnapshotClass] }
    status: { none: true }
