move: {depot: shop}
kustomize: ../overlay
patch-file: [../patch.yaml]
registry: [mirror.example]
label: {team: web}
pod-defaults:
  nodeSelector: {pool: small}
pod-security: restricted
drop: [Secret/test-*]
