{{- define "crosscheck.grant" }}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
{{- $name := printf "%s:%s" (include "crosscheck.globalName" .root) .purpose }}
{{- $metadata := dict "name" $name "labels" (include "crosscheck.labels" .root | fromYaml) }}
{{- with .namespace }}{{ $_ := set $metadata "namespace" . }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- include .rules .root | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ $name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "crosscheck.name" .root }}
    namespace: {{ .root.Release.Namespace | quote }}
{{- end }}

{{- if .Values.rbac.create }}
{{- range .Values.namespaces }}
{{ include "crosscheck.grant" (dict "root" $ "purpose" "read" "rules" "crosscheck.namespacedRules" "namespace" (toString .)) }}
{{- else }}
{{ include "crosscheck.grant" (dict "root" $ "purpose" "read" "rules" "crosscheck.clusterRules") }}
{{- end }}
{{- if or .Values.config.auth .Values.rbac.reviews }}
{{ include "crosscheck.grant" (dict "root" $ "purpose" "review" "rules" "crosscheck.reviewRules") }}
{{- end }}
{{- end }}
