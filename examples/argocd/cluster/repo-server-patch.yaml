# Goes on top of ../repo-server-patch.yaml. It gives the sidecar, and no other container, a way into the clusters.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      # Or every container of the pod would get the token.
      automountServiceAccountToken: false
      containers:
        - name: helm-fixup
          volumeMounts:
            - {name: helm-fixup-account, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
            - {name: helm-fixup-clusters, mountPath: /var/run/helm-fixup, readOnly: true}
      volumes:
        - name: helm-fixup-account
          projected:
            sources:
              - serviceAccountToken: {path: token, expirationSeconds: 3600}
              - configMap:
                  name: kube-root-ca.crt
                  items: [{key: ca.crt, path: ca.crt}]
        # Needed only for other clusters than Argo CD's own.
        - name: helm-fixup-clusters
          secret: {secretName: helm-fixup-clusters, optional: true}
