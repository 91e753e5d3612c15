{{- define "crosscheck.arguments" -}}
{{- $values := .root.Values -}}
- --role={{ .role }}
- --host=0.0.0.0
- --port=4310
{{- if eq .role "all" }}
- --data-dir=/data
{{- end }}
{{- if eq .role "collector" }}
- --config=/etc/crosscheck/collector.yaml
- --allow-unauthenticated-access {{/* It serves only its probes and its own process's metrics. */}}
{{- else }}
{{ include "crosscheck.servingArguments" .root }}
{{- end }}
{{- if ne .role "web" }}
{{- with $values.clusterName }}
- {{ printf "--cluster-name=%v" . | quote }}
{{- end }}
{{- range $values.namespaces }}
- --namespace={{ . }}
{{- end }}
{{- if not $values.rbac.logs }}
- --no-logs
{{- end }}
{{- end }}
{{- range $name, $_ := $values.profiles }}
- --profile=/etc/crosscheck/profile-{{ $name }}.yaml
{{- end }}
{{- range $values.extraArgs }}
- {{ quote . }}
{{- end }}
{{- end }}

{{- define "crosscheck.servingArguments" -}}
{{- $name := include "crosscheck.name" . -}}
- --config=/etc/crosscheck/config.yaml
- --allow-host={{ $name }}
{{- range list "" ".svc" ".svc.cluster.local" }}
- --allow-host={{ $name }}.{{ $.Release.Namespace }}{{ . }}
{{- end }}
{{- with .Values.publicUrl }}
- {{ printf "--public-url=%s" . | quote }}
{{- end }}
{{- if not .Values.config.auth }}
{{- if not .Values.allowUnauthenticatedAccess }}
{{- fail "set up sign-in with config.auth or, to let whoever reaches the Service see everything, set allowUnauthenticatedAccess=true" }}
{{- end }}
- --allow-unauthenticated-access
{{- end }}
{{- end }}
