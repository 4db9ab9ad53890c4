# Source: shop/templates/settings.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: depot
  annotations:
    shop.example/built-by: $(BUILD_USER)
