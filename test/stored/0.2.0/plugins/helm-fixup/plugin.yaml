apiVersion: v1
type: postrenderer/v1
name: helm-fixup
version: "0.2.0"
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: "${HELM_PLUGIN_DIR}/helm-fixup"
