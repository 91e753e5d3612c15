{{- with .Values.persistence }}
{{- if and .enabled (not .existingClaim) (not $.Values.postgresql.existingSecret) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "crosscheck.name" $ }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "crosscheck.labels" $ | nindent 4 }}
  annotations:
    # It holds the snapshots that people have linked to.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: { storage: {{ quote .size }} }
{{- end }}
{{- end }}
