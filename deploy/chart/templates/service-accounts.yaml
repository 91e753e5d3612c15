apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "crosscheck.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "crosscheck.labels" . | nindent 4 }}
  annotations: {{- toYaml .Values.serviceAccount.annotations | nindent 4 }}
{{- if eq (include "crosscheck.servingRole" .) "web" }}
---
# Web processes hold no cluster credentials.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "crosscheck.name" . }}-web
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "crosscheck.labels" . | nindent 4 }}
automountServiceAccountToken: false
{{- end }}
