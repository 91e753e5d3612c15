{{- $config := merge (dict "version" 1) .Values.config }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "crosscheck.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "crosscheck.labels" . | nindent 4 }}
data:
  config.yaml: {{ toYaml $config | quote }}
  {{- if .Values.postgresql.existingSecret }}
  collector.yaml: {{ omit $config "auth" "alerts" "metrics" | toYaml | quote }}
  {{- end }}
  {{- range $name, $profile := .Values.profiles }}
  profile-{{ $name }}.yaml: {{ ternary $profile (toYaml $profile) (kindIs "string" $profile) | quote }}
  {{- end }}
