name: fixup
version: "0.2.0"
usage: "repair, customise and install a chart with helm-fixup"
description: "helm fixup install, upgrade and template"
platformCommand:
  - command: "${HELM_PLUGIN_DIR}/helm-fixup"
