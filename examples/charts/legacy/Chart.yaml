apiVersion: v2
name: legacy
description: Uses API versions that Kubernetes has removed
version: 1.0.0
