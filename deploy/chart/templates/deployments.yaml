{{- $name := include "crosscheck.name" . }}
{{- $replicas := dict "all" 1 }}
{{- with .Values.postgresql }}
{{- if .existingSecret }}
{{- $_ := required "set clusterName: it tells this cluster from the others in the database" $.Values.clusterName }}
{{- $replicas = dict "collector" (int .collectorReplicas) "web" (int .webReplicas) }}
{{- end }}
{{- end }}

{{- range $role, $count := $replicas }}
{{- if $count }}
{{- $values := $.Values }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}{{ if ne $role "all" }}-{{ $role }}{{ end }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "crosscheck.labels" $ | nindent 4 }}
spec:
  replicas: {{ $count }}
  {{- if eq $role "all" }}
  # One process at a time may use the SQLite file.
  strategy: { type: Recreate }
  {{- end }}
  selector:
    matchLabels:
      {{- include "crosscheck.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $role }}
  template:
    metadata:
      labels:
        {{- include "crosscheck.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $role }}
      annotations:
        checksum/config: {{ include (print $.Template.BasePath "/config-map.yaml") $ | sha256sum }}
        {{- with $values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      serviceAccountName: {{ $name }}{{ if eq $role "web" }}-web{{ end }}
      # A Service named crosscheck would set CROSSCHECK_PORT, which is a variable of ours.
      enableServiceLinks: false
      securityContext: {{- toYaml $values.podSecurityContext | nindent 8 }}
      imagePullSecrets: {{- toYaml $values.image.pullSecrets | nindent 8 }}
      nodeSelector: {{- toYaml $values.nodeSelector | nindent 8 }}
      tolerations: {{- toYaml $values.tolerations | nindent 8 }}
      affinity: {{- toYaml $values.affinity | nindent 8 }}
      containers:
        - name: crosscheck
          image: {{ required "set image.repository to where you pushed the image" $values.image.repository }}:{{ $values.image.tag | default $.Chart.AppVersion }}
          imagePullPolicy: {{ $values.image.pullPolicy }}
          args: {{- include "crosscheck.arguments" (dict "root" $ "role" $role) | nindent 12 }}
          env:
            - { name: XDG_CACHE_HOME, value: /tmp }
            {{- with $values.postgresql.existingSecret }}
            - name: CROSSCHECK_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: {{ quote . }}, key: {{ quote $values.postgresql.key }} }
            {{- end }}
            {{- with $values.extraEnv }}{{ toYaml . | nindent 12 }}{{ end }}
          ports:
            - { name: http, containerPort: 4310 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 90
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{- toYaml $values.resources | nindent 12 }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /etc/crosscheck, readOnly: true }
            - { name: tmp, mountPath: /tmp }
            {{- if eq $role "all" }}
            - { name: data, mountPath: /data }
            {{- end }}
      volumes:
        - name: config
          projected:
            sources:
              - configMap: { name: {{ $name }} }
              {{- if and $values.existingSecret (ne $role "collector") }}
              - secret: { name: {{ quote $values.existingSecret }} }
              {{- end }}
        - { name: tmp, emptyDir: {} }
        {{- if eq $role "all" }}
        - name: data
          {{- if $values.persistence.enabled }}
          persistentVolumeClaim: { claimName: {{ $values.persistence.existingClaim | default $name | quote }} }
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- end }}
{{- end }}
{{- end }}
