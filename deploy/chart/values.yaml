image:
  # Required: where you pushed the image that deploy/Dockerfile builds.
  repository: ''
  # Default: the chart's appVersion.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# What to call this cluster. Required with PostgreSQL.
clusterName: ''
# The URL that people open. Its path is the sub-path.
publicUrl: ''
# Needed without config.auth: whoever reaches the Service then sees everything.
allowUnauthenticatedAccess: false
# Read these namespaces only, with Roles in place of a ClusterRole.
namespaces: []

# The config file, less its version: auth, alerts, metrics, rules, mutes, retention and so on.
config: {}
# Operator profiles, by name.
profiles: {}
# A Secret whose keys the config file can name as files beside it.
existingSecret: ''

rbac:
  create: true
  # The API groups of custom resources to read. Default: those that have a CRD at this install or upgrade.
  apiGroups: []
  # Finds missing Secrets. The right also shows their values, though Crosscheck keeps none.
  secrets: false
  logs: true
  # TokenReviews and SubjectAccessReviews. On with config.auth; set it where only a collector runs.
  reviews: false
  extraRules: []

serviceAccount:
  annotations: {}

# For SQLite.
persistence:
  enabled: true
  # The database alone may take 2.5 GiB: retention.maxSize, uploads.quota and snapshots.
  size: 4Gi
  storageClass: ''
  existingClaim: ''

# With a Secret that holds a postgres:// URL, collectors and web processes run apart.
postgresql:
  existingSecret: ''
  key: url
  # More than one are standbys.
  collectorReplicas: 1
  # 0 in a cluster that only collects.
  webReplicas: 2

service:
  type: ClusterIP
  port: 80

# Its host and path are those of publicUrl.
ingress:
  enabled: false
  className: ''
  annotations: {}
  tlsSecret: ''

resources:
  requests: { cpu: 100m, memory: 512Mi }
# Where the platform assigns ids, as OpenShift does, set the three of them to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  seccompProfile: { type: RuntimeDefault }
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
extraArgs: []
extraEnv: []
