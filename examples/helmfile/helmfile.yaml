# helmfile runs Helm with --namespace, and helm-fixup reads it from there.
helmDefaults:
  postRenderer: helm-fixup

releases:
  - name: shop
    namespace: shop
    chart: ../charts/shop

  - name: catalog
    namespace: catalog
    chart: ../charts/catalog
    postRendererArgs: [--move=catalog-system, --drop-namespace]

  - name: jobs
    namespace: jobs
    chart: ../charts/queue-operator
    postRendererArgs: [--crds=apply]
