resources: [all.yaml]
patches:
  - path: patch.yaml
