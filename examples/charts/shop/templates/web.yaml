apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-web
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
            name: {{ .Release.Name }}-settings
            defaultMode: 0644 # octal, and it must stay so
