apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  selector:
    matchLabels: {app: wiki, version: {{ .Values.version }}}
  template:
    metadata:
      labels: {app: wiki, version: {{ .Values.version }}}
    spec:
      containers:
        - name: web
          image: example.com/wiki:{{ .Values.version }}
