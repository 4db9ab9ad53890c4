# Without this line, helm-fixup is only Helm's post-renderer.
helmBinary: helm-fixup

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
