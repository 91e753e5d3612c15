# For each built-in profile: an object that is ready, one that has failed, and a look-alike, which a
# reader could easily get wrong. All are made up. An operator that never reports a state has none.
#
# `when` is short for status.conditions, each as Type=Status/Reason. `is` gives the right reading.
# `more` holds further look-alikes. `reading` gives more of what must be read from one, and `names`
# all its references. `harmless` holds log lines that only look like errors, and `harmful` similar
# lines that must stay errors.

actions-runner:
  kind: AutoscalingListener.actions.github.com
  lookAlike: { spec: { githubConfigSecret: token }, is: owes no status, names: [] }

agones:
  kind: Fleet.agones.dev
  ready: { status: { replicas: 3, readyReplicas: 3 } }
  lookAlike: { status: { replicas: 3, readyReplicas: 0, allocatedReplicas: 3 }, is: ready }

aiven:
  kind: Kafka.aiven.io
  ready: { when: Running=True }
  failed: { when: Running=True Error=Unknown/CreateOrUpdate }
  lookAlike: { when: Initialized=True, is: progressing }

argo:
  kind: Application.argoproj.io
  ready: { status: { health: { status: Healthy } } }
  failed: { status: { health: { status: Healthy }, conditions: [{ type: ComparisonError }] } }
  lookAlike:
    {
      status:
        {
          health: { status: Healthy },
          sync: { status: Synced },
          operationState: { phase: Failed, finishedAt: '2031-01-01T00:00:00Z' },
        },
      is: ready,
    }
  harmless:
    - 'level=error msg="DiffFromCache error: error getting managed resources for app cart: cache: key is missing"'
  harmful:
    - 'level=error msg="DiffFromCache error: error getting managed resources for app cart: NOAUTH Authentication required"'
  more:
    - {
        status:
          {
            health: { status: Healthy },
            conditions: [{ type: OrphanedResourceWarning, message: has 3 orphaned resources }],
          },
        is: ready,
      }
    - {
        status: { health: { status: Unknown }, conditions: [{ type: InvalidSpecError }] },
        is: failed,
        reading: &declared { claim: { grounds: { basis: declared } } },
      }
    - {
        metadata: { annotations: { argocd.argoproj.io/skip-reconcile: 'true' } },
        status: { health: { status: Healthy } },
        is: suspended,
      }

aws-controllers:
  kind: Bucket.s3.services.k8s.aws
  ready: { when: ACK.ResourceSynced=True ACK.Advisory=True }
  failed: { when: ACK.ResourceSynced=Unknown ACK.Recoverable=True }
  lookAlike: { when: ACK.ResourceSynced=False, is: progressing }
  more:
    - { when: ACK.ResourceSynced=True ACK.Terminal=True, is: failed }
    - { when: ACK.ReferencesResolved=False, is: failed }
    - status: { tableStatus: CREATING, conditions: [{ type: ACK.ResourceSynced, status: 'True' }] }
      is: progressing

aws-load-balancer:
  kind: TargetGroupBinding.elbv2.k8s.aws
  ready: { when: Ready=True }
  failed: { when: Ready=False }
  lookAlike: { status: { observedGeneration: 1 }, is: owes no status }

calico:
  kind: TigeraStatus.operator.tigera.io
  ready: { when: Available=True Degraded=False }
  failed: { when: Available=False Degraded=True/PodFailure }
  lookAlike: { kind: IPPool.crd.projectcalico.org, is: owes no status }

capsule:
  kind: Tenant.capsule.clastix.io
  ready: { when: Ready=True }
  failed: { when: Ready=False }
  lookAlike: { status: { state: Active }, when: Ready=True Cordoned=False, is: ready }
  harmless:
    - 'level=error msg="Gateway shop/edge GatewayClass public is forbidden for the current Tenant"'
  harmful:
    - 'level=error msg="cannot sync quotas" error="resourcequotas is forbidden"'

cert-manager:
  kind: Order.acme.cert-manager.io
  ready: { status: { state: valid } }
  failed: { status: { state: errored } }
  lookAlike: { status: { state: ready }, is: progressing }

cilium:
  kind: CiliumNetworkPolicy.cilium.io
  ready: { when: Valid=True }
  failed: { when: Valid=False }
  lookAlike: { is: owes no status }
  more:
    - {
        kind: CiliumBGPPeerConfig.cilium.io,
        spec: { authSecretRef: peers },
        when: cilium.io/MissingAuthSecret=False/MissingAuthSecret,
        is: ready,
        names: [],
      }
    - {
        kind: CiliumBGPPeerConfig.cilium.io,
        when: cilium.io/MissingAuthSecret=True/MissingAuthSecret,
        is: failed,
        reading: *declared,
      }
    - {
        kind: CiliumLoadBalancerIPPool.cilium.io,
        when: cilium.io/PoolConflict=False cilium.io/IPsAvailable=Unknown,
        is: ready,
      }
    - { kind: CiliumLoadBalancerIPPool.cilium.io, when: cilium.io/PoolConflict=True, is: failed }

cloudnative-pg:
  kind: Cluster.postgresql.cnpg.io
  ready: { when: Ready=True ContinuousArchiving=True }
  failed: { when: Ready=True ContinuousArchiving=False }
  lookAlike: { when: Ready=True LastBackupSucceeded=False/LastBackupFailed, is: ready }

cluster-api:
  kind: Machine.cluster.x-k8s.io
  ready: { status: { phase: Running }, when: Ready=True }
  failed: { status: { phase: Failed } }
  lookAlike: { status: { phase: Provisioned }, is: progressing }

contour:
  kind: HTTPProxy.projectcontour.io
  ready: { status: { currentStatus: valid }, when: Valid=True }
  failed: { status: { currentStatus: orphaned }, when: Valid=False/Orphaned }
  lookAlike: { status: { currentStatus: NotReconciled }, is: progressing }

crossplane:
  kind: Bucket.s3.aws.upbound.io
  ready: { when: Ready=True Synced=True }
  failed: { when: Ready=True Synced=True LastAsyncOperation=False }
  lookAlike: { spec: { deletionPolicy: Delete }, when: Synced=True, is: progressing }
  more:
    - { spec: { managementPolicies: ['*'] }, when: Synced=True, is: progressing }

csi-snapshots:
  kind: VolumeSnapshot.snapshot.storage.k8s.io
  ready: { status: { readyToUse: true } }
  failed: { status: { readyToUse: false, error: { message: no quota } } }
  lookAlike: { kind: VolumeSnapshotClass.snapshot.storage.k8s.io, is: owes no status }

datadog:
  kind: DatadogMonitor.datadoghq.com
  ready: { status: { id: 7, monitorState: OK } }
  failed: { status: { id: 7, monitorStateSyncStatus: error updating monitor } }
  lookAlike: { status: { id: 7, monitorState: Warn }, is: ready }

elastic:
  kind: Elasticsearch.elasticsearch.k8s.elastic.co
  ready: { status: { phase: Ready, health: green } }
  failed: { status: { phase: Ready, health: red } }
  lookAlike:
    {
      metadata: { annotations: { eck.k8s.elastic.co/managed: 'false' } },
      status: { health: green },
      is: suspended,
    }

envoy-gateway:
  kind: EnvoyPatchPolicy.gateway.envoyproxy.io
  ready: { status: { ancestors: [{ when: Accepted=True Programmed=True }] } }
  failed: { status: { ancestors: [{ when: Accepted=True Programmed=False }] } }
  lookAlike: { kind: EnvoyProxy.gateway.envoyproxy.io, is: owes no status }

ephemeral-namespaces:
  kind: Namespace.
  ready: { metadata: { labels: &pool { operator-ns: 'true' }, annotations: { env-status: ready } } }
  failed: { metadata: { labels: *pool, annotations: { env-status: error } } }
  lookAlike:
    {
      metadata: { labels: *pool, annotations: { env-status: creating } },
      status: { phase: Active },
      is: progressing,
    }

external-dns:
  kind: DNSEndpoint.externaldns.k8s.io
  ready: { when: Accepted=True Ready=True }
  failed: { when: Accepted=True Ready=True PartiallyInvalid=True }
  lookAlike: { status: { observedGeneration: 1 }, is: owes no status }

external-secrets:
  kind: ExternalSecret.external-secrets.io
  ready: { when: Ready=True/SecretSynced }
  failed: { when: Ready=False/SecretSyncedError }
  lookAlike: { kind: Password.generators.external-secrets.io, is: owes no status }

flagger:
  kind: Canary.flagger.app
  ready: { status: { phase: Succeeded } }
  failed: { status: { phase: Failed } }
  lookAlike: { status: { phase: WaitingPromotion, failedChecks: 1 }, is: progressing }

flux:
  kind: HelmRepository.source.toolkit.fluxcd.io
  ready: { when: Ready=True }
  failed: { when: Ready=False/IndexationFailed }
  lookAlike: { spec: { type: oci }, is: owes no status }

gatekeeper:
  kind: RequiredLabels.constraints.gatekeeper.sh
  ready: { status: { byPod: [{ enforced: true }] } }
  failed: { status: { byPod: [{ enforced: true }, { errors: [{ message: bad rego }] }] } }
  lookAlike:
    {
      status: { byPod: [{ enforced: true }], violations: [{ message: 'denied: no owner' }] },
      is: ready,
    }

gateway-api:
  kind: HTTPRoute.gateway.networking.k8s.io
  ready: { status: { parents: [{ when: Accepted=True ResolvedRefs=True }] } }
  failed: { status: { parents: [{ when: Accepted=True ResolvedRefs=False/BackendNotFound }] } }
  lookAlike: { kind: ReferenceGrant.gateway.networking.k8s.io, is: owes no status }

gloo:
  kind: Upstream.gloo.solo.io
  ready: { status: { state: 1 } }
  failed: { status: { statuses: { east: { state: Accepted }, west: { state: 2 } } } }
  lookAlike: { status: { reportedBy: gloo }, is: progressing }

grafana:
  kind: GrafanaDashboard.grafana.integreatly.org
  ready: { when: DashboardSynchronized=True }
  failed: { when: NoMatchingInstance=True/EmptyAPIReply }
  lookAlike: { spec: { suspend: true }, when: DashboardSynchronized=False, is: suspended }

heat:
  kind: HeatStack.heatoperator.sylva
  ready: { when: Ready=True/CREATE_COMPLETE }
  failed: { when: Ready=False/CREATE_FAILED }
  lookAlike: { when: Ready=False/UPDATE_IN_PROGRESS, is: progressing }

istio:
  kind: ServiceEntry.networking.istio.io
  ready: { when: Reconciled=True }
  failed: { status: { validationMessages: [{ level: INFO }, { level: ERROR }] } }
  lookAlike: { status: { validationMessages: [{ level: WARNING }] }, is: owes no status }
  more:
    - { when: istio.io/WaypointBound=True/WaypointAccepted, is: ready }
    - { when: istio.io/WaypointBound=False, is: failed, reading: *declared }
    - {
        when: istio.io/WaypointMissing=True istio.io/VisibilityApplied=True,
        is: failed,
        reading: *declared,
      }
    - {
        kind: AuthorizationPolicy.security.istio.io,
        when: ZtunnelAccepted=True/Accepted,
        is: ready,
      }
    - {
        kind: AuthorizationPolicy.security.istio.io,
        when: WaypointAccepted=False/Invalid,
        is: failed,
        reading: *declared,
      }
    - {
        kind: AuthorizationPolicy.security.istio.io,
        when: WaypointAccepted=True/PartiallyInvalid,
        is: failed,
      }

karpenter:
  kind: NodeClaim.karpenter.sh
  ready: { when: Launched=True Ready=True }
  failed: { when: Launched=False/LaunchFailed Ready=False }
  lookAlike: { when: Ready=True Expired=True, is: ready }
  harmless:
    - '{"level":"ERROR","message":"failed to update nodeclaim from cost tracking","error":"nodeclaim is missing required labels (nodeclaim=a)"}'
  harmful:
    - '{"level":"ERROR","message":"failed to update nodeclaim from cost tracking","error":"failed to get instance types"}'

keda:
  kind: ScaledObject.keda.sh
  ready: { when: Ready=True Active=True }
  failed: { when: Ready=True Fallback=True }
  lookAlike:
    { when: Ready=True Active=False Fallback=Unknown HPAActive=False/ScalingDisabled, is: ready }
  more:
    - {
        metadata: { annotations: { autoscaling.keda.sh/paused-replicas: '0' } },
        when: Ready=True,
        is: suspended,
      }

knative:
  kind: Revision.serving.knative.dev
  ready: { when: Ready=True Active=True }
  failed: { when: Ready=False/ContainerMissing }
  lookAlike: { when: Ready=True Active=False/NoTraffic, is: ready }
  more:
    - {
        kind: PodAutoscaler.autoscaling.internal.knative.dev,
        when: Ready=False/NoTraffic,
        is: suspended,
      }

kubeflow:
  kind: PyTorchJob.kubeflow.org
  ready: { when: Created=True Succeeded=True }
  failed: { when: Created=True Failed=True }
  lookAlike: { spec: { runPolicy: { suspend: true } }, when: Created=True, is: suspended }

kubevirt:
  kind: VirtualMachine.kubevirt.io
  ready: { status: { printableStatus: Running }, when: Ready=True }
  failed: { status: { printableStatus: ErrorPvcNotFound }, when: Ready=False }
  lookAlike: { status: { printableStatus: Stopped }, when: Ready=False, is: suspended }
  more:
    - {
        kind: DataVolume.cdi.kubevirt.io,
        status: { phase: UploadReady },
        when: Bound=True Ready=False Running=True,
        is: progressing,
        reading: { idle: true },
      }
    - { kind: DataVolume.cdi.kubevirt.io, status: { phase: Failed }, when: Ready=False, is: failed }

kueue:
  kind: Workload.kueue.x-k8s.io
  ready: { when: QuotaReserved=True Admitted=True Finished=True/Succeeded }
  failed: { when: QuotaReserved=False/Pending Finished=True/Failed }
  lookAlike:
    {
      when: QuotaReserved=False/Pending Evicted=True/Preempted Admitted=False/NoReservation,
      is: progressing,
      reading: { idle: true },
    }
  more:
    - { when: Finished=True/Failed, is: failed }
    - { when: QuotaReserved=False/Misconfigured, is: failed }

kyverno:
  kind: ValidatingPolicy.policies.kyverno.io
  ready: { status: { conditionStatus: { ready: true } } }
  failed: { status: { conditionStatus: { ready: false } } }
  lookAlike: { kind: PolicyReport.wgpolicyk8s.io, summary: { fail: 3 }, is: owes no status }

longhorn:
  kind: Volume.longhorn.io
  ready: { status: { state: attached, robustness: healthy } }
  failed: { status: { state: detached, robustness: faulted } }
  lookAlike: { status: { state: detached, robustness: unknown }, is: ready }
  more:
    - {
        kind: Node.longhorn.io,
        when: Ready=True Schedulable=False Multipathd=False/MultipathdIsRunning,
        is: ready,
      }
    - { kind: BackupTarget.longhorn.io, when: Unavailable=True, is: failed }
  harmless:
    - 'level=error msg="Failed to check if replica cart-r-1 transitioned to mode RW after it was last healthy" error="cannot parse timestamp : parsing time"'
  harmful:
    - 'level=error msg="Failed to check if replica cart-r-1 transitioned to mode RW after it was last healthy" error="cannot parse timestamp noon: parsing time"'

metal3:
  kind: BareMetalHost.metal3.io
  ready:
    {
      spec: { bmc: { credentialsName: bmc } },
      status: { operationalStatus: OK, provisioning: { state: provisioned } },
      names: [Secret/bmc username password input declared],
    }
  failed: { status: { operationalStatus: error, provisioning: { state: available } } }
  lookAlike:
    { status: { operationalStatus: OK, provisioning: { state: inspecting } }, is: progressing }
  more:
    - {
        status: &free { operationalStatus: OK, provisioning: { state: available } },
        when: Ready=False/NotProvisioned,
        is: ready,
      }
    - { status: *free, when: Ready=False/NotProvisioned Healthy=False/CriticalError, is: failed }
    - {
        status: { operationalStatus: detached, provisioning: { state: provisioned } },
        is: suspended,
      }

metallb:
  kind: ConfigurationState.metallb.io
  ready: { status: { result: Valid } }
  failed: { status: { result: Invalid } }
  lookAlike: { kind: IPAddressPool.metallb.io, status: { availableIPv6: 0 }, is: owes no status }

mongodb-community:
  kind: MongoDBCommunity.mongodbcommunity.mongodb.com
  ready: { status: { phase: Running } }
  failed: { status: { phase: Failed } }
  lookAlike: { status: { phase: Pending }, is: progressing }
  more:
    - {
        spec: { users: [{ passwordSecretRef: { name: a }, scramCredentialsSecretName: b }] },
        status: { phase: Running },
        is: ready,
        names: [Secret/a input optional],
      }

nvidia-gpu:
  kind: ClusterPolicy.nvidia.com
  ready: { status: { state: ready }, when: Ready=True Error=False }
  failed: { status: { state: notReady }, when: Ready=False/Error Error=True }
  lookAlike: { status: { state: ignored }, is: suspended }

olm:
  kind: Subscription.operators.coreos.com
  ready: { status: { state: AtLatestKnown }, when: InstallPlanMissing=True }
  failed: { when: CatalogSourcesUnhealthy=False ResolutionFailed=True }
  lookAlike: { when: CatalogSourcesUnhealthy=False, is: progressing }
  more:
    - {
        kind: OperatorGroup.operators.coreos.com,
        when: MultipleOperatorGroup=True/MultipleOperatorGroupsFound,
        is: failed,
      }
    - {
        kind: OperatorGroup.operators.coreos.com,
        when: OperatorGroupServiceAccount=True/ServiceAccountNotFound,
        is: failed,
      }
    - {
        kind: CatalogSource.operators.coreos.com,
        status: { connectionState: { lastObservedState: TRANSIENT_FAILURE } },
        is: failed,
        reading: *declared,
      }
    - {
        kind: ClusterServiceVersion.operators.coreos.com,
        status: { phase: Succeeded, reason: Copied },
        is: ready,
        reading: { sumsUpOthers: true },
      }

openshift:
  kind: ClusterVersion.config.openshift.io
  ready: { when: Available=True Failing=False }
  failed: { when: Available=True Failing=True }
  lookAlike: { when: Available=True RetrievedUpdates=False/RemoteFailed, is: ready }
  more:
    - { when: Available=True Failing=False ReleaseAccepted=False/RetrievePayload, is: failed }
    - { when: Available=True Failing=False ReleaseAccepted=True/PayloadLoaded, is: ready }
    - {
        kind: MachineConfigPool.machineconfiguration.openshift.io,
        spec: { paused: true },
        when: Updated=False Updating=False,
        is: suspended,
        reading: { claim: { field: spec.paused } },
      }
    - {
        kind: MachineConfigPool.machineconfiguration.openshift.io,
        spec: { paused: false },
        when: Updated=True Updating=False Degraded=False,
        is: ready,
      }
    - {
        kind: MachineHealthCheck.machine.openshift.io,
        metadata: { annotations: { cluster.x-k8s.io/paused: 'false' } },
        when: RemediationAllowed=True,
        is: suspended,
      }
    - { kind: ClusterPool.hive.openshift.io, status: { size: 2, ready: 0, standby: 2 }, is: ready }

opentelemetry:
  kind: OpenTelemetryCollector.opentelemetry.io
  ready: { status: { scale: { statusReplicas: 2/2 } } }
  failed: { when: Ready=False/ReconcileError }
  lookAlike: { spec: { mode: sidecar }, status: { version: 0.1.0 }, is: owes no status }
  harmless:
    - '{"level":"info","msg":"couldn''t determine metrics port from configuration, using 8888 default value","error":"missing port in address"}'
  harmful:
    - '{"level":"info","msg":"couldn''t determine metrics port from configuration, using 8888 default value","error":"invalid syntax"}'

percona-xtradb:
  kind: PerconaXtraDBCluster.pxc.percona.com
  ready:
    {
      spec: { vaultSecretName: vault },
      status: { state: ready },
      names: [Secret/vault input optional],
    }
  failed:
    {
      status: { state: error },
      when: Ready=True Error=True/ErrorReconcile,
      reading: { state: failed },
    }
  lookAlike:
    { status: { state: initializing }, when: Ready=True Initializing=True, is: progressing }

prometheus:
  kind: Prometheus.monitoring.coreos.com
  ready: { when: Available=True Reconciled=True }
  failed: { when: Available=True Reconciled=False/ReconciliationFailed }
  lookAlike: { kind: ServiceMonitor.monitoring.coreos.com, is: owes no status }
  more:
    - { when: Available=Degraded/SomePodsNotReady Reconciled=True, is: progressing }
    - { when: Available=Degraded/SomePodsNotReady Reconciled=False, is: failed }

rabbitmq:
  kind: RabbitmqCluster.rabbitmq.com
  ready: { when: ClusterAvailable=True ReconcileSuccess=True }
  failed: { when: ClusterAvailable=True ReconcileSuccess=False/Error }
  lookAlike:
    {
      when: ClusterAvailable=True ReconcileSuccess=True NoWarnings=False/MemoryRequestAndLimitDifferent,
      is: ready,
    }

rancher:
  kind: GitRepo.fleet.cattle.io
  ready: { when: Ready=True }
  failed: { when: Ready=False Stalled=True }
  lookAlike: { kind: Setting.management.cattle.io, is: owes no status }

rook:
  kind: CephCluster.ceph.rook.io
  ready: { status: { phase: Ready, ceph: { health: HEALTH_OK } } }
  failed: { status: { phase: Ready, ceph: { health: HEALTH_ERR } } }
  lookAlike: { kind: ObjectBucketClaim.objectbucket.io, status: { phase: Released }, is: failed }

sealed-secrets:
  kind: SealedSecret.bitnami.com
  ready: { when: Synced=True }
  failed: { when: Synced=False }
  lookAlike: { when: Synced=Unknown, is: progressing }

secrets-store-csi:
  kind: SecretProviderClassPodStatus.secrets-store.csi.x-k8s.io
  ready: { status: { mounted: true } }
  lookAlike: { kind: SecretProviderClass.secrets-store.csi.x-k8s.io, is: owes no status }

strimzi:
  kind: KafkaConnector.kafka.strimzi.io
  ready: { when: Ready=True }
  failed: { when: Ready=True, status: { connectorStatus: { tasks: [{ state: FAILED }] } } }
  lookAlike: { kind: KafkaRebalance.kafka.strimzi.io, when: ProposalReady=True, is: progressing }

tekton:
  kind: PipelineRun.tekton.dev
  ready: { when: Succeeded=True }
  failed: { when: Succeeded=False/Failed }
  lookAlike: { kind: Task.tekton.dev, is: owes no status }
  more:
    - { spec: { status: PipelineRunPending }, when: Succeeded=Unknown, is: progressing }

traefik:
  kind: IngressRoute.traefik.io
  lookAlike: { is: owes no status }
  more:
    - {
        kind: ServersTransport.traefik.io,
        spec: { certificatesSecrets: [a], rootCAsSecrets: [b], rootCAs: [{ secret: c }] },
        is: owes no status,
        names: [Secret/a input declared, Secret/b input declared, Secret/c input declared],
      }

vault-secrets:
  kind: VaultStaticSecret.secrets.hashicorp.com
  ready:
    {
      spec: { namespace: admin, destination: { name: login } },
      when: Ready=True,
      names: [Secret/login output declared],
    }
  failed: { when: Ready=False }
  lookAlike: { status: { lastGeneration: 2, secretMAC: abc }, is: unknown }

velero:
  kind: Backup.velero.io
  ready: { status: { phase: Completed } }
  failed: { status: { phase: PartiallyFailed } }
  lookAlike: { status: { phase: FinalizingPartiallyFailed }, is: progressing }
  more:
    - { status: { phase: ReadyToStart }, is: progressing }

vertical-pod-autoscaler:
  kind: VerticalPodAutoscaler.autoscaling.k8s.io
  ready: { when: RecommendationProvided=True }
  failed: { when: RecommendationProvided=True ConfigUnsupported=True }
  lookAlike:
    {
      when: RecommendationProvided=False/NoPodsMatched NoPodsMatched=True/NoPodsMatched,
      is: progressing,
    }
  more:
    - {
        when: ConfigUnsupported=True NoPodsMatched=True/NoPodsMatched RecommendationProvided=False/NoPodsMatched,
        is: failed,
      }

victoriametrics:
  kind: VMAgent.operator.victoriametrics.com
  ready: { status: { updateStatus: operational } }
  failed: { status: { updateStatus: failed } }
  lookAlike: { kind: VMRule.operator.victoriametrics.com, is: owes no status }
