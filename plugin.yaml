# What "helm plugin install" reads, in a clone and in a release archive.
# Helm 3 loads no plugin at all beside one with a key that it does not know, so these are keys that every Helm 3 has.
name: fixup
version: "0.4.0"
usage: "repair, customise and install a chart with helm-fixup"
description: "Runs Helm with a chart repaired and customised. See helm fixup --help."
command: "${HELM_PLUGIN_DIR}/helm-fixup"
hooks:
  install: sh "$HELM_PLUGIN_DIR/scripts/plugin-hook.sh" install
  update: sh "$HELM_PLUGIN_DIR/scripts/plugin-hook.sh" update
  # Helm has removed the folder by now, script and all. The post-renderer plugin that links into it goes too.
  delete: |
    for link in "${HELM_PLUGIN_DIR%/*}"/helm-fixup*/helm-fixup; do
      if [ "$(readlink "$link")" = "../${HELM_PLUGIN_DIR##*/}/helm-fixup" ]; then rm -r "${link%/*}"; fi
    done
