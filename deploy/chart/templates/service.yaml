{{- with include "crosscheck.servingRole" . }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "crosscheck.name" $ }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "crosscheck.labels" $ | nindent 4 }}
spec:
  type: {{ $.Values.service.type }}
  selector:
    {{- include "crosscheck.selector" $ | nindent 4 }}
    app.kubernetes.io/component: {{ . }}
  ports:
    - { name: http, port: {{ $.Values.service.port }}, targetPort: http }
{{- end }}
