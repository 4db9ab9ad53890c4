apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ .Release.Name }}-node
spec:
  selector:
    matchLabels: {app: disk-node}
  template:
    metadata:
      labels: {app: disk-node}
    spec:
      tolerations:
        - operator: Exists
      containers:
        - name: node
          image: registry.example/disk/node:1.4
          securityContext:
            privileged: true
