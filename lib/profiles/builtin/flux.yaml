version: 1
name: flux
operator: Flux
source: >-
  CRDs and manifests of all six controllers, as of Flux v2.9, and the source of source-controller
  at commit 39b711b111fa, kustomize-controller at 186fb3b29138 and helm-controller at
  0f61a8607a62.
kinds:
  - match: { group: '*.toolkit.fluxcd.io' }
    status:
      conditions: { ready: [Ready] }
      suspend: [spec.suspend]
    phrases:
      suspended: [Reconciliation is suspended]

  - match:
      {
        group: source.toolkit.fluxcd.io,
        kinds: [Bucket, GitRepository, HelmChart, HelmRepository, OCIRepository],
      }
    controller:
      labels: { app: source-controller }

  # An OCI repository is only an address, and is not reconciled.
  - match:
      { group: source.toolkit.fluxcd.io, kinds: [HelmRepository], fields: { spec.type: [oci] } }
    status: { optional: true }

  - match: { group: kustomize.toolkit.fluxcd.io }
    references:
      ignore: [spec.patches, spec.images]
    controller:
      labels: { app: kustomize-controller }

  - match: { group: helm.toolkit.fluxcd.io }
    status:
      conditions: { advisory: [Drifted, Remediated] }
    references:
      ignore: [spec.values, spec.postRenderers, status.history]
    controller:
      labels: { app: helm-controller }
    helmRelease: { labelled: true }

  - match: { group: notification.toolkit.fluxcd.io }
    controller:
      labels: { app: notification-controller }

  - match: { group: notification.toolkit.fluxcd.io, kinds: [Alert, Provider] }
    status: { optional: true }

  - match: { group: image.toolkit.fluxcd.io, kinds: [ImagePolicy, ImageRepository] }
    controller:
      labels: { app: image-reflector-controller }

  - match: { group: image.toolkit.fluxcd.io, kinds: [ImageUpdateAutomation] }
    controller:
      labels: { app: image-automation-controller }
