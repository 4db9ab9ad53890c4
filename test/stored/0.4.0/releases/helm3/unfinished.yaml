apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    meta.helm.sh/release-name: operator
    meta.helm.sh/release-namespace: operator
  creationTimestamp: "2026-12-31T01:31:46Z"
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
      time: "2026-12-31T01:31:46Z"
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
      time: "2026-12-31T01:31:46Z"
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
  creationTimestamp: "2026-12-31T01:31:46Z"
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
      time: "2026-12-31T01:31:46Z"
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
  password: TDJuNlB6NUlYRU96cVZ6MjZqbVI=
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: operator
    meta.helm.sh/release-namespace: operator
  creationTimestamp: "2026-12-31T01:31:46Z"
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
      time: "2026-12-31T01:31:46Z"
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
  creationTimestamp: "2026-12-31T01:31:46Z"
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
      time: "2026-12-31T01:31:46Z"
  name: operator-helm-fixup-options
  namespace: operator
type: helm-fixup/options
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDQTZWV2JXOGFPUkQrSzVidncwbW5YV0FoUlltbDZOU20xNWFvUmIwa2hZVGI2R1M4cytEZ3RmYzhYZ2hGL1BlVGQ5bUZ0T2pVY256YUdjL2JNL09NellacW5nRmwxT1JndVRPV0JsVHExRkMyb2FtMDZQNU9JRmRtRFFsbHROdnA5c09vRy9haXUwN0VlaEU3NjdkZW5aOTNPNTN1K2ZtRUJsVHhuM1JJUUlFclRVc0JoWlc1azBaVFJ0OXhxU0JoeE0yQldGREFFWDVGc29McDNKZ0ZTV1JDdEhHRWExeUJKU3ZwNWxLVEhnWUVEUm5MWkFhTzFKRGFKUkFpVEtFcXB5a1FZWUc3T2p5Q1hZSWx5R1hDeUVBN3NKb3JBdFlhUzR3UWhiWGVNaTBMSW9JckpmV3NxU1NtWWc1aTBVSm5MQ1F0ZU9aWnJpQ21qWU16cFUvdHdNaG5nNDdFZE81Y2pxemQ5c3BXWFdzTGw0S2RuZlhhdnp1WmdTbmNaZFJCSDB3YkFqckpqZFFPQ1Y5eXFmaFVBVW1OTGN1WEFueElZeGF4YnlVNjdncWtqRlkxMEcxQXhaeGI1OGVhZ2VNSmQ5eC9mei84SlZpc0JoQzFPcTBPRFNqUDVhaFJMcnMrbGpKaVFaa3VsQXFvZ3l4WDNBSFdpaVZYaFpjMjI0Q2ltRVBHNjVOVXF0cHNHOUNNYTVrQ09zcG9HSWF4L29YY21zSUtZUHZCTmJIYlhLbldtbWNxMXZ0eUdGbEdzVjVJblRCeUM4S0NpM1VOanNXYUVJK09FV1ZtVXRjaTV2d3dnMWNyUGdXRnBRTWhEbmpHL0toaTNZVEpPZUxLMklTUnU3Zlh4VkM5NlErL3FJZWJMeGQ5TVpyMFB6MU4vcG1PQnBleFBoVUZ6eVU4TzlCZXd0YmlIRnZTdFBmUXJncDBKcnNCTE9PK2hWUnE2WGZrS05oVlNYMzhsbzMvQVJOekVLVjJaazJSTS9LOUp3cVRBeVBEdW4xSjAweEdObFdOMWNZRkpGZUY1YW9wWStzdGQ0eXFVNGU3U2oxQVV2N0s5Zk9yYUF0b2RNNVlQb052bENXYldDMFMzMkw5K3ZOZzFMdXRUc2pHclgycFp2b0V3Z1hrT1Z3VVU3QWFIR0NZV3lnemhZVmVhTFBTWVNwQkpWaWwySjQrdmtNU2xvdDRkRERsYXY0OENadnA1TVk2Wk9TdmpmOWc1T3lzdDMzOEg1UkxNb24rMDhKTW9yUGNFK3A3Nm8yNGtnbDNVcy9HMWVWMVpYUXFaMFZsZnhUbmo0RGEzWVRWU2MySG83ZG82U21VQk8ycTFPeVFOTkpqM3V6N0d4enI3cmJ5c0lVQ2JMeERzdUc1Zk84Wjc1djZNdXRqUVBhOThzY3gvUzJtandHeHV4MzB1aDNESDROZG9oZW11NXdvRS9nalRVSDR5UTJOM3VGcG1uOERTd21yZzBUTDZJZG1PZ2VWaGFsOEx2SlQ3OFE2YUxnUEZacnk1Y1VUU0ZvdDNUNVV1d25WcE4xcFdrL29hNHdwcksrN2svdnJyM3g4VVF5ZXpPeVRYTTBHMlhBNXpTYjVaRDNvRHo2Z25QYmVkUHk1S0dWMzhmSHF0VXp1aDJweU5lZ1AzcmtrdmZVK0Uzd1lKMTk5REZoZkw4V0htM3phZlZYTCtEQytWdFBTSG1YeWZqU2Yza1c5eVhnZzcrODdPTGk2amtSM3RQQzI0eWk2U1ArOHZJeHByRTlmcTVjOE9saWs2bjQ4T29yeXo4a0pUVDk4cTZPQU50Nkh6L24yWHpvWGJVTGZDUUFB
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T01:31:46Z"
  labels:
    modifiedAt: "1798680710"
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
      time: "2026-12-31T01:31:46Z"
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
      time: "2026-12-31T01:31:50Z"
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
  creationTimestamp: "2026-12-31T01:31:46Z"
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
      time: "2026-12-31T01:31:46Z"
  name: hook
  namespace: operator
spec:
  clusterIP: 10.96.145.187
  clusterIPs:
    - 10.96.145.187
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
