apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  greeting: {{ .Values.greeting }}
  revision: "{{ .Release.Revision }}"
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: depot
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: v1
kind: Secret
metadata:
  name: test-only
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: depot
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: nginx:1.27
