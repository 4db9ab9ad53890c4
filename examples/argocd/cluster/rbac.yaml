# What the sidecar may do: get an object whose name it knows. It cannot list, watch or write.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: helm-fixup-reader
rules:
  # Passwords, certificates and other drawn values, and the objects that hold copies of them.
  - apiGroups: ['']
    resources: [secrets, configmaps]
    verbs: [get]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [get]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [get]
  # Selectors, claim templates, the labels of a Job, and replica counts.
  - apiGroups: [apps]
    resources: [deployments, statefulsets, daemonsets, replicasets]
    verbs: [get]
  - apiGroups: [batch]
    resources: [jobs, cronjobs]
    verbs: [get]
  # The guard: whether what an option leaves out is live.
  - apiGroups: ['']
    resources: [namespaces, persistentvolumeclaims, persistentvolumes]
    verbs: [get]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get]
---
# A pod has one service account, so this is the repo server's. Only the sidecar gets its token.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: helm-fixup-reader
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: helm-fixup-reader
subjects:
  - kind: ServiceAccount
    name: argocd-repo-server
    namespace: argocd
