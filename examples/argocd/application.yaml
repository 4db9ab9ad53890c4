apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: catalog
  namespace: argocd
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: catalog
  source:
    repoURL: https://git.example/helm-fixup.git
    targetRevision: main
    path: examples/charts/catalog
    plugin:
      name: helm-fixup
      parameters:
        - name: values-files
          array: [values.yaml]
        - name: args
          array:
            # The chart hard-codes a namespace and makes it. --no-guard is right only because no earlier sync did so.
            # A sidecar that reads the cluster sees that for itself.
            - --move=catalog-system
            - --drop-namespace
            - --no-guard
            - --registry=mirror.example
            # A patch sees the objects as the chart renders them, before the move.
            - --patch
            - |
              apiVersion: apps/v1
              kind: Deployment
              metadata:
                name: catalog
                namespace: catalog-system
              spec:
                replicas: 2
  syncPolicy:
    syncOptions: [CreateNamespace=true]
