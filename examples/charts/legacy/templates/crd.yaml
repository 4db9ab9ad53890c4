apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: backups.legacy.example
spec:
  group: legacy.example
  version: v1
  names: {kind: Backup, plural: backups}
