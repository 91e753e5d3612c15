{{- if and .Values.ingress.enabled (include "crosscheck.servingRole" .) }}
{{- $url := required "set publicUrl: the Ingress takes its host and path" .Values.publicUrl | urlParse }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "crosscheck.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "crosscheck.labels" . | nindent 4 }}
  annotations: {{- toYaml .Values.ingress.annotations | nindent 4 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - hosts: [{{ quote $url.hostname }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $url.hostname }}
      http:
        paths:
          - path: {{ $url.path | trimSuffix "/" | default "/" | quote }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "crosscheck.name" . }}
                port: { name: http }
{{- end }}
