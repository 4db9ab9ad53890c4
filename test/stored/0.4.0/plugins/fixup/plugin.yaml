name: fixup
version: "0.4.0"
usage: "repair, customise and install a chart with helm-fixup"
description: "Runs Helm with a chart repaired and customised. See helm fixup --help."
command: "${HELM_PLUGIN_DIR}/helm-fixup"
