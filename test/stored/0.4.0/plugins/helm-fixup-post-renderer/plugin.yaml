apiVersion: v1
type: postrenderer/v1
name: helm-fixup
version: "0.4.0"
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: "${HELM_PLUGIN_DIR}/helm-fixup"
