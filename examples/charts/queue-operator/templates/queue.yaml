apiVersion: queue.example/v1
kind: Queue
metadata:
  name: {{ .Release.Name }}
spec:
  partitions: 3
