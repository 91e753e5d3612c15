version: 1
name: olm
operator: Operator Lifecycle Manager
source: >-
  CRDs and API types of operators.coreos.com at commit 3048ccdc52d1, its manifests at commit
  08a1d4b2f06f and its controllers at commit 992bb097749e. Of olm.operatorframework.io, only the
  CRDs and manifests at commit df2c201d70e8.
kinds:
  - match: { group: operators.coreos.com, kinds: [ClusterServiceVersion] }
    status:
      state:
        field: status.phase
        ready: [Succeeded]
        progressing: [Pending, InstallReady, Installing, Replacing]
        failed: [Failed]
        deleting: [Deleting]
    references:
      ignore: [spec, status]
    controller: &olm
      labels: { app: olm-operator }

  # A copy in another namespace repeats the status of the original.
  - match:
      {
        group: operators.coreos.com,
        kinds: [ClusterServiceVersion],
        fields: { status.reason: [Copied] },
      }
    status: { sumsUpOthers: true }

  - match: { group: operators.coreos.com, kinds: [Subscription] }
    status:
      state: { field: status.state, failed: [UpgradeFailed], partial: true }
      conditions:
        failsWhenTrue: [BundleUnpackFailed, InstallPlanFailed, ResolutionFailed]
        # Old install plans are deleted as a matter of course.
        advisory: [InstallPlanMissing]
    references:
      fields:
        - {
            field: spec.source,
            group: operators.coreos.com,
            kind: CatalogSource,
            namespaceField: spec.sourceNamespace,
          }
      ignore: [status.installPlanRef, status.installplan, status.catalogHealth]
    controller: &catalog
      labels: { app: catalog-operator }

  # Until it has a state, nothing has been installed, however healthy its catalogs are.
  - match: { group: operators.coreos.com, kinds: [Subscription], fields: { status.state: [''] } }
    status:
      healthCheckExprs:
        failed: >-
          status.?conditions.orValue([]).exists(c, c.status == 'True' &&
            (c.type.endsWith('Failed') || c.type == 'CatalogSourcesUnhealthy'))
        current: 'false'

  - match: { group: operators.coreos.com, kinds: [InstallPlan] }
    status:
      run: true
      state:
        field: status.phase
        ready: [Complete]
        progressing: [Planning, Installing]
        waiting: [RequiresApproval]
        failed: [Failed]
    references:
      ignore: [status]
    controller: *catalog

  - match: { group: operators.coreos.com, kinds: [CatalogSource] }
    status:
      state:
        field: status.connectionState.lastObservedState
        ready: [READY]
        failed: [TRANSIENT_FAILURE]
        partial: true
    controller: *catalog

  - match: { group: operators.coreos.com, kinds: [Operator] }
    status: { optional: true, sumsUpOthers: true }
    references:
      ignore: [status]
    controller: *olm

  - match: { group: operators.coreos.com, kinds: [OLMConfig, OperatorCondition, OperatorGroup] }
    status: { optional: true }
    controller: *olm

  - match: { group: operators.coreos.com, kinds: [OperatorGroup] }
    status:
      conditions: { failsWhenTrue: [MultipleOperatorGroup, OperatorGroupServiceAccount] }

  - match: { group: olm.operatorframework.io, kinds: [ClusterExtension] }
    status:
      conditions: { ready: [Installed] }
    controller:
      labels: { control-plane: operator-controller-controller-manager }

  - match: { group: olm.operatorframework.io, kinds: [ClusterCatalog] }
    status:
      conditions: { ready: [Serving] }
      state: { field: spec.availabilityMode, suspended: [Unavailable], partial: true }
    controller:
      labels: { control-plane: catalogd-controller-manager }
