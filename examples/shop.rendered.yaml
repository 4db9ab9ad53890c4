---
# Source: shop/templates/rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: app
---
# Source: shop/templates/settings.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: app-settings
  annotations:
    shop.example/built-by: $(BUILD_USER)
    shop.example/owner: payments
data:
  greeting: "hello"
---
# Source: shop/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: app-view
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: view
subjects:
  - kind: ServiceAccount
    name: app
---
# Source: shop/templates/web.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
      annotations:
        prometheus.io/port: 8080
    spec:
      containers:
        - name: web
          image: nginx:1.27
      volumes:
        - name: settings
          configMap:
            name: app-settings
            defaultMode: 0644 # octal, and it must stay so
