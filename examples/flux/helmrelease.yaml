# helm-fixup --kustomize examples/flux/helmrelease.yaml applies the postRenderers, with no Flux.
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: shop
  namespace: shop
spec:
  interval: 1h
  url: https://charts.example.com
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: app
  namespace: shop
spec:
  interval: 10m
  chart:
    spec:
      chart: shop
      sourceRef: {kind: HelmRepository, name: shop}
  postRenderers:
    - kustomize:
        patches:
          - target:
              kind: Deployment
              name: .*-web
            patch: |
              apiVersion: apps/v1
              kind: Deployment
              metadata:
                name: not-used
              spec:
                template:
                  spec:
                    containers:
                      - name: web
                        resources:
                          limits: {memory: 256Mi}
        images:
          - name: nginx
            newName: registry.example.com/nginx
            newTag: "1.28"
