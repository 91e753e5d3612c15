{{- define "crosscheck.name" -}}
{{- $name := ternary .Release.Name (printf "%s-crosscheck" .Release.Name) (contains "crosscheck" .Release.Name) -}}
{{- $name | trunc 52 | trimSuffix "-" -}}
{{- end }}

{{/* For what lies outside the release's namespace, where another release may have the same name. */}}
{{- define "crosscheck.globalName" -}}
{{ include "crosscheck.name" . }}:{{ .Release.Namespace }}
{{- end }}

{{- define "crosscheck.selector" -}}
app.kubernetes.io/name: crosscheck
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "crosscheck.labels" -}}
{{ include "crosscheck.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The role that serves pages, or nothing where the release only collects. */}}
{{- define "crosscheck.servingRole" -}}
{{- if not .Values.postgresql.existingSecret }}all{{ else if int .Values.postgresql.webReplicas }}web{{ end -}}
{{- end }}
