apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    meta.helm.sh/release-name: operator
    meta.helm.sh/release-namespace: operator
  creationTimestamp: "2026-12-29T07:35:24Z"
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
      time: "2026-12-29T07:35:24Z"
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
      time: "2026-12-29T07:35:24Z"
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
  creationTimestamp: "2026-12-29T07:35:25Z"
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
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
        f:webhooks:
          k:{"name":"check.stored.example"}:
            ".": {}
            f:admissionReviewVersions: {}
            f:clientConfig:
              f:service:
                f:name: {}
                f:namespace: {}
            f:name: {}
            f:rules: {}
            f:sideEffects: {}
      manager: helm
      operation: Apply
      time: "2026-12-29T07:35:25Z"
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
  password: bGJvZ1B2N0Njc3poNW94UTFWVjE=
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: operator
    meta.helm.sh/release-namespace: operator
  creationTimestamp: "2026-12-29T07:35:25Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    team: web
  managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:password: {}
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
      manager: helm
      operation: Apply
      time: "2026-12-29T07:35:25Z"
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
  creationTimestamp: "2026-12-29T07:35:25Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    team: web
  managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:options.json: {}
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
        f:type: {}
      manager: helm
      operation: Apply
      time: "2026-12-29T07:35:25Z"
  name: operator-helm-fixup-options
  namespace: operator
type: helm-fixup/options
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDQTZWV1hXL2JOaFQ5S3dUM01HQ1FiRWwyblpoQU1MUlprOXJvakM3SjR0UlRVTkRTbGMyWUlnbVNrdU1hL3U4REpVdE9GaU5iTTBBUDR1WDlQb2VYM0dKQmM4QUVTd1dhV3FteGg1bklKQ1pibkRGdDdMY1VGSmNiU0RIQlVSQU4vRER5bytGTmNFSjY3MGpVN3d4T2g3M281Q1RzejdDSE9mMUJneFJNb3BteVRBcE04QVZsSEZLQzdCS1FCZzdVd004R3JXRytsSEtGVXBZaUlTMml3cXhCb3pXelN5WlF6M2pJU0RSbDZRSXNhcXJvVnJtalJCYThOcG9EU2pSUTI3ZzNvRXZReUZDV0VqUVNGclNnSElIV1VpT1pKSVhXVGpPckVrSUo1WnlKUlp0SmpKTWxKS3VPc1ZKRDJvRkhtaXNPTVc0TnJLeHNHZ09DdmtoalVZeVgxaXBEdWwwbjdEUzVka3laa0g2LzEvM1ZzaHhrWWMvQ3dEaG5RaUlRcVpKTVdJTm9TUm1uY3c0b2s3cEtueVhnWEVxNWlqSDJzTEhVRmdZVFhPZUFkeDVPbGxSYmgyUU9scWJVVXZmL0V1OFN0S2tCQ0R0Qko4QWVwb3JkdHNJeWNyNjRURmFZaUlKekQxdklGYWNXVENNb0tTL2NhcnZ6c0VtV2tOTm1wMTdsTW5XMVlZS0RJQWo5NnJzSkFsSjlqZ2NaNHdkdkIrMWovSW5lblE0R1lYZ2F6bHhhT1JVc0EyTXh3Yjd2eCtJbmRDMExuUUE1VUtITnRrczU3Mnhvem1OeEtKQ2dNb3pGaW9tVW9HdElOTmhZTk8waXNVREk5WXNnTGhkTU5FdWo2Tk1JVHN6cEhMaXBEQkN5UUhQaXdJOUY2MFpSWTlaU3B3VE5MOGZsTFB3UVRZTEpROUpUY2pJZDl2Kzh1WmplUG53OGk4Vy9WN0VFbnZzWmV5elVXNHRwblBvSFY3NnNEcUY1UTRsMm80Q2dnNnR1NjZvTnU1ZDBIb3pMTWNhd0dVZXp1L0YzT2gwV293ZTUrSjJ0RjZOOFVzN3ptWnB0Um9QUko4UG12UStCMjArcXRSMStQbi9QMHJzSm41MlBCcU1MbTJiWHptWm12azdUNzg0SGJNWmw4dWxLemFOM3pkcDhuWTc1dk5JM0xMMjhYYzV2d3Q1c09tSjNkNEVablkvREpMcGRPZDFwR0E2elA4N09ZaHlML3dMQmNTSlJ4ZURSZ2pCVnJhdFQwMkd5ZXdEa3ZEQlc1bGRnS3IrL1FjWUVjMjA1Q3RHNm1tZm1ueVBtRlJpTWdxU1NMclFzRkVFdkxVMGlIVktUQnQ2MEJadWdiWjFqUFVZOXBIaWhLVy9UMkRuTi9aaW9RL3Y3UEYxNUxwRnFucnJacWd2WVM2elVkQUhQUk5VdzJLZnVXQUhpL1pmUmJlKzZscU50VFNVNWY0REVldWpSWHhWejBBSXNHRjlwcUdMNGhWZ0p1UloreG9DbnBuYS9lenRvVHc5TU5WT1B3bEZOMlI4L0dpMG1TbXByQ1BwcjYzNEk2dmQ3dS92L1FiUTBaOGI5YWxnd1l6VjFOSHBKdUZ2S1dVb3RFNHRwZlErZFM1R3hSVkhydnpvWlhpdHFmNm01bllZRlI2OURnVkRDR1FoYmh5VUhvakJYN2ZiUVdlOVlYeXZPNllKRFE3Z3RWZXpTY2RzMThubXNldzhkK3VPMlkveExqTzg5cFBlbnpjbjJYTDczOWlHZXFWYlJERXZoWTVaQjRyQ2FTRkhWMERiN0Nrb0c2eWRCeXZEZWpZdTM0L2k4aUNmSTFjZndLRUxWdytZTlZJekYwNXMrOUhCci8vd3hRSlhpbTI4NTJLVjBMemhqS043OURZSE90YTBsQ2dBQQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T07:35:25Z"
  labels:
    modifiedAt: "1798529733"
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
      time: "2026-12-29T07:35:25Z"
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
      time: "2026-12-29T07:35:33Z"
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
  creationTimestamp: "2026-12-29T07:35:25Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    team: web
  managedFields:
    - apiVersion: v1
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
          f:ports:
            k:{"port":443,"protocol":"TCP"}:
              ".": {}
              f:port: {}
      manager: helm
      operation: Apply
      time: "2026-12-29T07:35:25Z"
  name: hook
  namespace: operator
spec:
  clusterIP: 10.96.194.65
  clusterIPs:
    - 10.96.194.65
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
