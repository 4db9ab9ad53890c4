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
          array: [--move=catalog-system, --drop-namespace]
  syncPolicy:
    syncOptions: [CreateNamespace=true]
