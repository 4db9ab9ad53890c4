apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-controller
spec:
  selector:
    matchLabels: {app: disk-controller}
  template:
    metadata:
      labels: {app: disk-controller}
    spec:
      securityContext:
        runAsUser: 1000
      containers:
        - name: controller
          image: registry.example/disk/controller:1.4
