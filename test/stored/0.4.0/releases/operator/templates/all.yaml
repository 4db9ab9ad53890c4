apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.stored.example
spec:
  group: stored.example
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: v1
kind: Service
metadata:
  name: hook
spec:
  ports: [{port: 443}]
---
apiVersion: v1
kind: Secret
metadata:
  name: login
data:
  password: {{ randAlphaNum 20 | b64enc }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: operator
webhooks:
  - name: check.stored.example
    clientConfig:
      service: {name: hook, namespace: {{ .Release.Namespace }}}
    rules:
      - {apiGroups: [stored.example], apiVersions: ["*"], resources: [widgets], operations: ["*"]}
    sideEffects: None
    admissionReviewVersions: [v1]
---
apiVersion: stored.example/v1
kind: Widget
metadata:
  name: first
