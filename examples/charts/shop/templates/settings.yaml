apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-settings
  annotations:
    shop.example/built-by: $(BUILD_USER)
    shop.example/owner: payments
data:
  greeting: {{ .Values.greeting | quote }}
