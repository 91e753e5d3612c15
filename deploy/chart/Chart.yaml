apiVersion: v2
name: crosscheck
description: Shows which Kubernetes custom resources are not telling the truth
version: 0.1.0
appVersion: 0.1.0
