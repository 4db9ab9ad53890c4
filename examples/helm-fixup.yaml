# yaml-language-server: $schema=../docs/config.schema.json
# For charts/catalog. A relative path starts at this file.
move: [catalog-system]
drop-namespace: true
then: kustomize/post-render
