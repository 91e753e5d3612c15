{{/* Never "*": that would take in Secrets, logs, and exec through nodes/proxy. */}}
{{- define "crosscheck.apiGroups" -}}
{{- $groups := .Values.rbac.apiGroups -}}
{{- if and (not $groups) (not .Values.namespaces) -}}
  {{- range (lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "").items -}}
    {{- $groups = append $groups .spec.group -}}
  {{- end -}}
{{- end -}}
{{- if not $groups -}}
  {{- fail "set rbac.apiGroups to the API groups of your custom resources; they are looked up only in a cluster-wide helm install or upgrade" -}}
{{- end -}}
{{- if or (has "" $groups) (contains "*" (join "," $groups)) -}}
  {{- fail "rbac.apiGroups takes whole names of groups, and neither * nor the core group" -}}
{{- end -}}
{{- $groups | uniq | sortAlpha | toJson -}}
{{- end }}

{{- define "crosscheck.namespacedRules" -}}
- apiGroups: {{ include "crosscheck.apiGroups" . }}
  resources: ['*']
  verbs: [get, list, watch]
- apiGroups: ['']
  resources: [configmaps, persistentvolumeclaims, pods, serviceaccounts, services]
  verbs: [get, list, watch]
- apiGroups: [apps]
  resources: [daemonsets, deployments, statefulsets]
  verbs: [get, list, watch]
- apiGroups: [autoscaling]
  resources: [horizontalpodautoscalers]
  verbs: [get, list, watch]
- apiGroups: [batch]
  resources: [cronjobs, jobs]
  verbs: [get, list, watch]
- apiGroups: ['']
  resources: [events]
  verbs: [list, watch]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, list, watch]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [rolebindings, roles]
  verbs: [list, watch]
{{- if .Values.rbac.secrets }}
- apiGroups: ['']
  resources: [secrets]
  verbs: [get, list, watch]
{{- end }}
{{- if .Values.rbac.logs }}
- apiGroups: ['']
  resources: [pods/log]
  verbs: [get]
{{- end }}
{{- with .Values.rbac.extraRules }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "crosscheck.clusterRules" -}}
{{ include "crosscheck.namespacedRules" . }}
- apiGroups: ['']
  resources: [namespaces]
  verbs: [get, list, watch]
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [list, watch]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [clusterrolebindings, clusterroles]
  verbs: [list, watch]
{{- end }}

{{- define "crosscheck.reviewRules" -}}
- apiGroups: [authentication.k8s.io]
  resources: [tokenreviews]
  verbs: [create]
- apiGroups: [authorization.k8s.io]
  resources: [subjectaccessreviews]
  verbs: [create]
{{- end }}
