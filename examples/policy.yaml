# yaml-language-server: $schema=../docs/config.schema.json
# One company's rules for every chart that it installs. Give this file to --config.

# docker.io/library/nginx comes from mirror.example.com/docker.io/library/nginx.
registry: mirror.example.com/{registry}

# Most charts lack this image, which would be an error without "optional".
image:
  example/log-shipper: { to: '*:2.4', optional: true }

label:
  example.com/team: platform

pod-defaults:
  imagePullSecrets:
    - name: mirror-login
  tolerations:
    - { key: example.com/pool, value: shared, effect: NoSchedule }

pod-security: restricted
