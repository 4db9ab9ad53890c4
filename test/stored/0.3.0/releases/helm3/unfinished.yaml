apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    meta.helm.sh/release-name: operator
    meta.helm.sh/release-namespace: operator
  creationTimestamp: "2026-12-29T07:34:53Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: Helm
    team: web
  managedFields:
    - apiVersion: apiextensions.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
        f:spec:
          f:group: {}
          f:names:
            f:kind: {}
            f:plural: {}
          f:scope: {}
          f:versions: {}
      manager: helm
      operation: Apply
      time: "2026-12-29T07:34:53Z"
    - apiVersion: apiextensions.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:acceptedNames:
            f:kind: {}
            f:listKind: {}
            f:plural: {}
            f:singular: {}
          f:conditions:
            k:{"type":"Established"}:
              ".": {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"NamesAccepted"}:
              ".": {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
      manager: kube-apiserver
      operation: Update
      subresource: status
      time: "2026-12-29T07:34:53Z"
  name: widgets.stored.example
spec:
  conversion:
    strategy: None
  group: stored.example
  names:
    kind: Widget
    listKind: WidgetList
    plural: widgets
    singular: widget
  scope: Namespaced
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
      served: true
      storage: true
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  annotations:
    meta.helm.sh/release-name: operator
    meta.helm.sh/release-namespace: operator
  creationTimestamp: "2026-12-29T07:34:55Z"
  generation: 1
  labels:
    app.kubernetes.io/managed-by: Helm
    team: web
  managedFields:
    - apiVersion: admissionregistration.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            ".": {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            ".": {}
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
        f:webhooks:
          ".": {}
          k:{"name":"check.stored.example"}:
            ".": {}
            f:admissionReviewVersions: {}
            f:clientConfig:
              ".": {}
              f:service:
                ".": {}
                f:name: {}
                f:namespace: {}
                f:port: {}
            f:failurePolicy: {}
            f:matchPolicy: {}
            f:name: {}
            f:namespaceSelector: {}
            f:objectSelector: {}
            f:rules: {}
            f:sideEffects: {}
            f:timeoutSeconds: {}
      manager: helm
      operation: Update
      time: "2026-12-29T07:34:55Z"
  name: operator
webhooks:
  - admissionReviewVersions:
      - v1
    clientConfig:
      service:
        name: hook
        namespace: operator
        port: 443
    failurePolicy: Fail
    matchPolicy: Equivalent
    name: check.stored.example
    namespaceSelector: {}
    objectSelector: {}
    rules:
      - apiGroups:
          - stored.example
        apiVersions:
          - "*"
        operations:
          - "*"
        resources:
          - widgets
        scope: "*"
    sideEffects: None
    timeoutSeconds: 10
---
apiVersion: v1
data:
  password: azc0MkMwRlpncTIxQVRKckN3QmM=
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: operator
    meta.helm.sh/release-namespace: operator
  creationTimestamp: "2026-12-29T07:34:55Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    team: web
  managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          ".": {}
          f:password: {}
        f:metadata:
          f:annotations:
            ".": {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            ".": {}
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
        f:type: {}
      manager: helm
      operation: Update
      time: "2026-12-29T07:34:55Z"
  name: login
  namespace: operator
type: Opaque
---
apiVersion: v1
data:
  options.json: eyJ2ZXJzaW9uIjogMiwgImNvbmZpZyI6IHsib3B0aW9ucyI6IHt9LCAidXNlZCI6IFtdfSwgImZsYWdzIjogeyJvcHRpb25zIjogeyJsYWJlbCI6IFsidGVhbT13ZWIiXX0sICJ1c2VkIjogW119fQ==
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: operator
    meta.helm.sh/release-namespace: operator
  creationTimestamp: "2026-12-29T07:34:55Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    team: web
  managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          ".": {}
          f:options.json: {}
        f:metadata:
          f:annotations:
            ".": {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            ".": {}
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
        f:type: {}
      manager: helm
      operation: Update
      time: "2026-12-29T07:34:55Z"
  name: operator-helm-fixup-options
  namespace: operator
type: helm-fixup/options
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDQTZWV2JXL2JOaEQrS3dUM1ljQWd5YTlORmdMQjBHVnI2M1FKbWhmWXFhZGdvS21UelpnaUJSNWx4ekg4M3dkS2x1dzB4dEI2L3FRNzN0dHo5eHpwTmRVOEE4cW95Y0Z5Wnl3TnFOU3BvV3hOVTJuUi9aTkFyc3dLRXNwb3Q5MDlDVHZkc0h0MjN6NWx2VDU3MTQvYXA2ZnRici9mNjQxcFFCWC9RWWNFRkxqU3RCUlFXSms3YVRSbDlBT1hDaEpHM0F5SUJRVWM0V2NrUzVqTWpKbVRSQ1pFRzBlNHhpVllzcFJ1SmpYcFlVRFFrSkZNcHVCSURhbFZBaUhDRktweW1nQVJGcmlyd3lQWUJWaUNYQ2FNRExRRHE3a2lZSzJ4eEFoUldPc3QwN0lnSXJoU1VrK2JTbUlxWmlEbUVUcGpJWW5nbVdlNWdwZzJEczZVUHJVREkxOE1PaExUbVhNNXNsYkxLNk82MWdnWGd2WDd2ZFp2VG1aZ0NuZmVhYU1QcGcwQm5lUkdhb2VFTDdoVWZLS0FwTWFXNVVzQlBxUXg4OWkzRWgxM0JWSkdxeHJvSnFCaXhxM3pZODNBOFlRNzdyL2ZEbjhCRnFzQmRLSjIxS1lCNWJrY05zcEYxOGRTUnN3cDA0VlNBWFdRNVlvN3dGcXg0S3J3MG5vVFVCUXp5SGg5a2twVm0yMENtbkV0VTBCSEdRM0RNTlkva1R0VFdBRnNON2dtZG9zckZhMTRwbUs5SzRlUlJTZldjNmtUUnU1QVdIQ3hyc0d4V0JQaTBUR2l6RlRxV3NTYzcyZndhc1Vub0xCMElNUUJ6NWdmVmF5Yk1EbEhYQnFiTU1KZlJQdHFmclc4VmJrVzk0UG5tK0h0WnpHLzd0MWtWK2V4UGhZRnp5VThPOUJld21qK0swYlN0SGJRTGdwMEpyc0ZMT1ArQWFuVTB1L0lRYkRMa3ZyNExSdi9BeWJtSUVydDFKb2laK1N0SndxVEF5UFhkZnVTcHBtTXJLc2FxNDBMU0s0S3kxVlR4c1piYmhsVnB3NjNsWHFBcFB5VjYrZFgwUmJRNkp5eGZBcmZLRXMyc1Zva3ZzWDYvWmZCc0hkWG5aQzFXL2xTemVRSmhBdkljemd2Sm1BMU9NQXd0MUJtQ2dzOTEyYXB3MVNDU3JCS3NUbCtmUHNrTEJmeDRHREsxZnh4RWpiVHlZMTF5TWpmYS8vQlNML2YyenorRDhvbG1VVC9hV0VxMFZudUNmV1dla091Wk1LZDFOTlJkWGxkR0ozS2FWSFpIOFQ1UGFDMk4yRjFVdlBoNEMxYWVnb2xRYnNxTmRzbmpmU1kxN3YrQm9lNnU2azhiS0VBRysrUXJIa3VQM3JHKzZhK3p2b1lrRjJ2L0hGTWY0bnBZMERzZGdlOWJzdnd4MkNiNkpYcE5pZktCUDVNVXhCK2N0ZEdiL0UwemIrRmhZVGxYcUpGNTd0bU9nT1ZoYWw4THZKajc4UTZhTGdMRlpyeTVjVWpTRm90M1M1VXF3blZwTjFxb2lmME5jWVVWcGZkOGNQbEN4K2RGWU1uTTcyU3kra2d1MTVNc25FK1hnMU9CcDlRVG5xL3QvMjVLR1YzOXRmRmU1azhYS3Z4eGVCazhNRWw2WjMzR2VQWFVmTGlZOERxY2lFKzNlYVQ3cnRheHEralN6VXA3VkVtSDRlenlYMm5OeDRONU1OREd3Y1hseDNSSGM2OTdhalRPVXR2enM5akd1dmoxK28xai9ZV3Fib2ZENDZpL0hOeVJOUDMzK3BPUUJ2di9lZDg4eStEaENZQzN3a0FBQT09
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T07:34:55Z"
  labels:
    modifiedAt: "1798529699"
    name: operator
    owner: helm
    status: failed
    version: "1"
  managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data: {}
        f:metadata:
          f:labels:
            ".": {}
            f:name: {}
            f:owner: {}
            f:version: {}
        f:type: {}
      manager: Helm
      operation: Update
      time: "2026-12-29T07:34:55Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:release: {}
        f:metadata:
          f:labels:
            f:modifiedAt: {}
            f:status: {}
      manager: helm-fixup
      operation: Update
      time: "2026-12-29T07:34:59Z"
  name: sh.helm.release.v1.operator.v1
  namespace: operator
type: helm.sh/release.v1
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    meta.helm.sh/release-name: operator
    meta.helm.sh/release-namespace: operator
  creationTimestamp: "2026-12-29T07:34:55Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    team: web
  managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            ".": {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            ".": {}
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
        f:spec:
          f:internalTrafficPolicy: {}
          f:ports:
            ".": {}
            k:{"port":443,"protocol":"TCP"}:
              ".": {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: helm
      operation: Update
      time: "2026-12-29T07:34:55Z"
  name: hook
  namespace: operator
spec:
  clusterIP: 10.96.62.2
  clusterIPs:
    - 10.96.62.2
  internalTrafficPolicy: Cluster
  ipFamilies:
    - IPv4
  ipFamilyPolicy: SingleStack
  ports:
    - port: 443
      protocol: TCP
      targetPort: 443
  sessionAffinity: None
  type: ClusterIP
