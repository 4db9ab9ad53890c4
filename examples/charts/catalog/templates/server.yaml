apiVersion: v1
kind: Service
metadata:
  name: catalog
  namespace: {{ .Values.namespace }}
spec:
  selector: {app: catalog}
  ports:
    - port: 80
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: catalog
  namespace: {{ .Values.namespace }}
spec:
  selector:
    matchLabels: {app: catalog}
  template:
    metadata:
      labels: {app: catalog}
    spec:
      serviceAccountName: catalog
      containers:
        - name: catalog
          # It holds the namespace's name, but is no reference to it.
          image: example/catalog-system:1.0
          args:
            - --namespace
            - {{ .Values.namespace }}
            - --public-url=http://catalog.{{ .Values.namespace }}.svc
