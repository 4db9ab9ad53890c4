apiVersion: v1
kind: ServiceAccount
metadata:
  name: catalog
  namespace: {{ .Values.namespace }}
---
# This one works only in kube-system, and stays there.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ .Release.Name }}-auth-reader
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extension-apiserver-authentication-reader
subjects:
  - kind: ServiceAccount
    name: catalog
    namespace: {{ .Values.namespace }}
