# yaml-language-server: $schema=../../docs/config.schema.json
# Where charts/disk-driver differs from ../policy.yaml. Give this file to --config after that one.

# A map merges by key, so this replaces the policy's team and leaves its other labels.
label:
  example.com/team: storage

# The pod on each node must be privileged. It gets no pod defaults and no Pod Security; the controller still does.
except: DaemonSet/*-node

# It needs one of the defaults all the same, since its image comes from the mirror.
patch:
  - target: { kind: DaemonSet }
    patch:
      - { op: add, path: /spec/template/spec/imagePullSecrets, value: [name: mirror-login] }
