namespace: shop
move: {depot: shop}
drop-namespace: true
upgrade-apis: true
conform: true
scope: {Widget.a.example: Cluster}
strip-annotation: [debug.example/*]
keep-annotation: [debug.example/stays]
skip: [drop-dummy-ca]
kustomize: overlay
patch:
  - apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {inline: patched}
patch-file: [patch.yaml]
image: {nginx: "nginx:1.28"}
registry: [mirror.example]
label: {team: web}
annotation: [owner=web]
pod-defaults:
  nodeSelector: {pool: small}
pod-security: restricted
drop: [Secret/test-*]
crds: inline
protect: true
crds-out: out/crds.yaml
crds-chart: out/chart
crds-from: [crd.yaml]
then: cat
then-arg: ["-"]
remember: false
reset-options: false
no-guard: true
report: out/report.json
strict: false
fail-on: warning
quiet: true
