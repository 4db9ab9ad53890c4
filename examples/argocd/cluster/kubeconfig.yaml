# The other clusters that the sidecar reads. An Application names a context with the parameter "cluster".
# The Secret helm-fixup-clusters holds this file as "kubeconfig", and beside it the files that it names.
apiVersion: v1
kind: Config
clusters:
  - name: edge
    cluster: {server: 'https://edge.example:6443', certificate-authority: edge-ca.crt}
users:
  # A service account of that cluster, bound to the role of rbac.yaml.
  - name: edge
    user: {tokenFile: edge-token}
contexts:
  - name: edge
    context: {cluster: edge, user: edge}
