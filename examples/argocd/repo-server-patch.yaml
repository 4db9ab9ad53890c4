# A strategic merge patch that adds the sidecar to Argo CD's repo server.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      containers:
        - name: helm-fixup
          # Build it from the Dockerfile beside this file, and push it to a registry of yours.
          image: registry.example/argocd-helm-fixup
          command: [/var/run/argocd/argocd-cmp-server]
          securityContext:
            runAsNonRoot: true
            runAsUser: 999
          env:
            - {name: HELM_CACHE_HOME, value: /tmp/helm/cache}
            - {name: HELM_CONFIG_HOME, value: /tmp/helm/config}
            - {name: HELM_DATA_HOME, value: /tmp/helm/data}
          volumeMounts:
            - {name: var-files, mountPath: /var/run/argocd}
            - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
            - {name: helm-fixup-plugin, mountPath: /home/argocd/cmp-server/config/plugin.yaml, subPath: plugin.yaml}
            # Never the repo server's own /tmp, which holds other Applications' checkouts.
            - {name: helm-fixup-tmp, mountPath: /tmp}
      volumes:
        - name: helm-fixup-plugin
          configMap:
            name: helm-fixup-plugin
        - name: helm-fixup-tmp
          emptyDir: {}
