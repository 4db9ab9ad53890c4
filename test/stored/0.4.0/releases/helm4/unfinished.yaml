apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    meta.helm.sh/release-name: operator
    meta.helm.sh/release-namespace: operator
  creationTimestamp: "2026-12-31T01:31:55Z"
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
      time: "2026-12-31T01:31:55Z"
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
      time: "2026-12-31T01:31:55Z"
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
  creationTimestamp: "2026-12-31T01:31:56Z"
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
      time: "2026-12-31T01:31:56Z"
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
  password: YjNQUU91cEcySTdMc1hGMTFqOHg=
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: operator
    meta.helm.sh/release-namespace: operator
  creationTimestamp: "2026-12-31T01:31:55Z"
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
      time: "2026-12-31T01:31:55Z"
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
  creationTimestamp: "2026-12-31T01:31:55Z"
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
      time: "2026-12-31T01:31:55Z"
  name: operator-helm-fixup-options
  namespace: operator
type: helm-fixup/options
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDQTZWVzcwL2pOaGorVnl6dnc2UXBhWk1XT0dvSlRUZDJjRVVIdXdPT1FoZDBjdTAzcWFsalo3YlQwcXY2djA5T21oUkd4WFpNeW9mNDlmdjdlZnphSzZ4b0RwaGdYWUNoVGhzY1lLRlNqY2tLcDhKWTk0MURJZlVTT0NhNEYvVU93cmdYOXVQcktDYjltT3p2ZDk0ZDdzZDc3L3FEd3pFT3NLUS9hTURCTWlNS0o3VENCSjlRSVlFVDVLYUFERWlnRm42MmFBR1RxZFl6eEFWSFNqdEVsVjJBUVF2aHBrS2h2ZzJRMVdna2VBWU9OVlYwcTl3UjA2V3NqU2FBbUFIcUd2Y1d6QndNc2xSd2dvYktnVkZVSWpCR0c2UVpLNDN4bW1tVkVHSlVTcUd5TnBNRXN5bXdXY2M2YllCMzRKSG1oWVFFdHdaT1Z6YU5BVUdmdFhVb3dWUG5Da3U2WFMvc05MbDI3SnlSdmIxKzkxY25jdENsTzRvajY1MHBqVUR4UWd2bExLSnpLaVNkU0VDcE5sWDZnb0YzcWZVc3dUakExbEZYV2t4d25RTmVCNWhOcVhFZXlSd2M1ZFJSLy84Uzd6a1lXd01RZDZKT2hBTk1DM0hUQ3VjOTcwdHFOc05FbFZJRzJFRmVTT3JBTm9JNWxhVmZyZFlCdG13S09XMTI2bFd1dWE4TkV4eEZVUnhXMzNVVWtlcnpQRWlGM0hyYmF1L2tUelE0aUE4UDQzanMwOHFwRWlsWWh3a093ekJSUDZFclhSb0daRXVGTnRzdWxiS3pwTGxNMUxaQWd1WnhvbVpDY1lLdWdCbHdpV3JhUlJLRmtPOFhRVkpuUWpWTFc5Q25FYnhZMGdsSVd4a2c1SURteElPZnFOWk5RYTFkYU1NSnVudTQrUEwxNnlCbUg5ank2cHFmczNoNmVuNTk4dGNmSDdPalJQMTdGVk9RZVppS3g3SjRhekdOMDNEckt0VFZJYlJ2S05FdEN5Qm82NnJidW1yRGJpU2RCK3R6VERBc3ozcmoyN1B2ZERRb2h3ODZPeGVMYkpoZnpDZjV1Qmd2aHdmRGoxWk0rcjlGZnA5VmF6ZjRkUHhlOE5zTE9UNGVIZ3hQSEUrdnZNM1kzbzM0ZCs4RGxtZHo5dkd5bVBUMm03VzlHNTNKU2FWdkJUKzltVTZ1NC81NE5CUzN0NUVkSHAvRnJIY3o4N3FqT0I2a1g0Nk9FcHlvL3dMQmJpTFJRc0NqQTJXcldtZUh0aU4wZHd2SWNXbWR6aS9CVm41L2gxUW80ZHV5RTZKRk5jL3NQMGZNS3pEWUFsZ2x6WXd1QzRKZVdscW1QVklYRGJ5OEJadWdWWjFqUFVZRFZNalNVTm1tc2ZhYW16RlJodzQzZWZyeWZDTFZQUFd6MVpTd2tUaHRhQWJQUk5VdzJLVHVXUUhxL2VmaFRmK3FscU5WVFNVOWVRRG1BdlFZenNvSkdBVU9iRmdZcUdLRXBab3B2VkJoS2tCeVc3dGZ2eDIwcHdlbW1xazc0YWltN0k4ZmpSYVRRaHRuQ2ZwejVYOEkydHZycisvL0I5RjRMcXovTlpBSjZ3ejFOSHBKdUJzcUJhZE9xR3hVMzBQSFdxVWlLMnY5VnlmRGEwVnRMalcvMDdCZzUzV29FR0pTZ0hKMVdMSWxpdkRWcnJhZERYYjF0ZUtjS1NVMGhGdlJRcHg2YnZ0R1BvOTFINkJ0Zi94MmduOUo4SDJBek9hMGVkbUd5L2ZCSnNRejFTcWFGUncrcENrd2o5V0ZWbFVOYmJNdllTNWc4U1RJUEw3MzQrTHRPRDR2NGdseTlUSGNpVkQxc0hrREZSUDE5S2FQQTl6YVAzOE0wS0tReTI4NXVLbjJMemhyS1Y3L0RVVjg5dXNsQ2dBQQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T01:31:55Z"
  labels:
    modifiedAt: "1798680719"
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
      time: "2026-12-31T01:31:56Z"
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
      time: "2026-12-31T01:31:59Z"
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
  creationTimestamp: "2026-12-31T01:31:55Z"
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
      time: "2026-12-31T01:31:55Z"
  name: hook
  namespace: operator
spec:
  clusterIP: 10.96.156.108
  clusterIPs:
    - 10.96.156.108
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
