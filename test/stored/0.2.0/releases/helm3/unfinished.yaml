apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    meta.helm.sh/release-name: operator
    meta.helm.sh/release-namespace: operator
  creationTimestamp: "2026-12-29T06:35:46Z"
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
      time: "2026-12-29T06:35:46Z"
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
      time: "2026-12-29T06:35:46Z"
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
  creationTimestamp: "2026-12-29T06:35:48Z"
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
      time: "2026-12-29T06:35:48Z"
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
  password: dDRIcHA4QWQzQnZHYmozeGU5YTk=
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: operator
    meta.helm.sh/release-namespace: operator
  creationTimestamp: "2026-12-29T06:35:48Z"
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
      time: "2026-12-29T06:35:48Z"
  name: login
  namespace: operator
type: Opaque
---
apiVersion: v1
data:
  options.json: eyJ2ZXJzaW9uIjogMSwgIm9wdGlvbnMiOiB7ImxhYmVsIjogeyJ2YWx1ZSI6IFsidGVhbT13ZWIiXX19LCAidXNlZCI6IFtdfQ==
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: operator
    meta.helm.sh/release-namespace: operator
  creationTimestamp: "2026-12-29T06:35:48Z"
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
      time: "2026-12-29T06:35:48Z"
  name: operator-helm-fixup-options
  namespace: operator
type: helm-fixup/options
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzZSWFczUGlPaEwrS3k3djJ4WmtzQjA0ZzZ2bUlaQmdUQWhaTHZGRmg2a3RXUksyUUpaZGxveUJWUDc3bHN3bHpFbG02cHhabnFSV3F5OWZmNjAycnpxSEtkRnRQY3RKQVdWVzZBMmQ4bFdtMjYvNmloWkMvaGVUbkdWN2duVmJOMXRtcDJtWVRiTzdhSFZzcTIzZnRtLysrSHBybXNiWGpnWDBoczdnUDd5QUNTT3lWcTAzQWhVMGx6VGp1cTI3WEVqSW1JYXlORmRLZWtNWEVzcFM2TForY2ZIVzBGRUNDNm5DVFltRUdFcW8xaCtUMnBKQ0hBMGJONjJibHQ3UVlVNjlpM0JyS2xzc1F4dmQ1aVZqRFYyU05HZFFFcUhiZjE0TVhvUmZJR00zZTVneUZYZnRWQStEWHU2bDNoNlpiQnV0czFqdFFaQzBnTjgrUUw5Ym9uMjdlQjQrbGREL3VzWHJoMGRvc2hMY1ovSFU4ZzdZNmNxWDFEdEVscmNQVGU4QitDQ1BVdFpTOS9xcHdiQXoySVRCTEhtT3M5aDEya25rdjNUY0ljNkJneGtlUHBYSW1tMVI2bTNHcVhjYitrWVZPUytQeU9xeDhKQTl1djBlUjJuWFFQZFovSm1lMis4ZFFyTmJnVVVXTDlLQkJNR2tDdjBKQTNkblg5N2htZmIrT01mcm1Xd0RUSzgxN3ZlcWFPanRRNys2aW1YUzdkTzdHSjl4NEU4ZHRYZjdkL0k5N25CM2tzWHVjTUlRQjB6WnhjT1JBYWJaVWQ3dktVejJvWS9aTSsyMUVQZlkxWjAxZER3WkxsUnVkMmY5TFhLOGN1cjFSdDU2c2dqTmhFWCtROGNkeWhZSmVzckdOa3h6RmxwVDRRNWpDUzJQZ21CVWdtREcwTjZvVU9vZFFEQXl3ZHd3b2xTV2tZWExzUTl5NE84MjZIQ0tMV2c5anVjdDJVOEhGZlFBUTN5U1IrYnRNWjlVNWxFNjdiaURPcDg4TkY4ZUk5OXJoZjRzd2M1RGpVR2tzRjFrTVhTNlcxamxCK1I0NjdxZXc5NFc4Wm5DT0NLV1drODc3djIwOVdRWnVFOWJjanpORStRd0h3U2pta2ZQdEdjK1RmTUMrdTNOTSswdGdEL1pnMkQ2VTMrUjArWFF2MzBFenFCMXhLeFhoY0hrZ00zdVh1Rk9MQkdqZEZDQ2g0RkFUcElzdUNmZGU3ZHloMVVjcmtQRjM3VTdOTG8vaVNVQmpwRWpTMkhSM2dNZjU4aWE3Y05ncHJBcDRTRTVqRk8ySFZ2WEdJRWtjdGltMWtseEFQeFJGcG5kWW1wMlM1QXlqb05SZ2gyMmplSmNnbUNXWE1WZGhyNVIxeEk1bnZLeFJYRnVuZStqbXV0WFBITW1HZkFueFpoUFdwRTFZcURmWnNRWlNPVHNUbHpxclNPSHNZalA3aU96blVJZmRmN0NTMVZIeGFHejM5clArQlFIc25ySjZmd1B0OStlQTMvSHdtREN4cHRqenlCbnNBYnpYbmNWdEk0OEhZNk15UEVPZGMzN3A1NFlTb1huc083UDRWUEhIY2lhOThDZmxpQklraWpvQ2VDMWhPdGNjNjVkYzhXbEdRM21WWXplMzQxYWprLzlpUXgxcjF1Qk01NWMyUmYwa1k3dzZ0Um5TT20rZUNsSXZUVlcvaC9hMnloOU9jYnJERGFSenc1MUg3TVJ3eWxqMlBneEJyd2UvSXlqSC9PWWQ2OTVHMEIveG4vRlc1Q3lQYkttai9yYjk0YStoYXhVVC9IeGJSWW9JU2s4NzFhVW5ZL2VHbm9LT1YwUklYVmJiemFiUy80dmJaNlZCU0syZHA0R1h6Nis0a3YrUGcxc2JXc3MrWVp5Ykd0emdnb2lsL3c4Vyt3bDF6UTFDMnlOWlRIbDU2M0k0YlVISldZd0lrelVGelJORXBqYVdrV2lKYitZeWFFUVZWWmdXOFAzTXhjTjcyNm4vdlF3NVdBWXB0bUJPQy90Y0xINXR1Uy9td1hNS2RsSnd0Vk8zR3kraWh1YWZYbFByVjhLbWFVekltcTc5MlJGT1ZXajk5TmtLNHBqSXNXTmtGbEI4QTNaUVRXVWY1V215QW1xcFhHUmxibXRmYndwVUpZVFc1dWM0Y01YTUczdDlSaWpYN3R0YURrckM4Z3VZYndwemROQVA3dHVuaUpWQ1dyMVQ1QmlTN0N0eWFJa0Y1bk1DaGlUdndock50bm5yYVlnNW5mL2NUMXJmanpSWHVWZWhacEZhNEprUTlzMU4yVkVDazRrRWMyOElMV25ac2szUEt0NGMwVUp3K0xvNHUzM3kzZE53bUpMRWZtME1FbVdiWDVCUXNoNUpxRzh3aWtoTEcydTZLN012NVJjMVZ3a0JEZnA4V1ByN3pINFV0bzhLNlN3dFQ5ZjFjTFdibSt0dCsvL0IxOXhTb1ZhRmlTbVFoWjEyQjk1NjBGR01aU1V4ejZKVlByOWpLOW9YQjcxUHdYcDd5UlZIWTBkVDg1a1FnbEJtMDlJcjJtSVVjTGwwYlY5elRpcWNuNTlMMDdqczlLOEhXOFVKU1BpY3J1cHZjS2NPcXBkRktnL2V2M2UwTjZ4VXNkTC9kOUwvWHRESzA0TnJHU245dmplT0RuNlFmWGtVMUJNSGxZcmdsVGxKaGsvNVhNQmYwYTJsRlJYanJiR3VhYi8rSWs4cDl0OEoxMHpxNy92eFc4OG5NY2V2T0x2eGRURjdVbHlzeFlxeHFWTzlpUHpQSkxjZFJZL3phdllUYnZWYVJ4UzlWbnJwcnNrVEQyaHpwVis2TzhNTUhmclVZa2RMNGtXaGdWOGx3YUIwUjMzN3lnT0pnejAxYm5FcSttM2IwdDl5YS8vWHhnTi9aTFk5VitRdC84RkFBRC8vNDZLRUdOckRRQUE=
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T06:35:48Z"
  labels:
    modifiedAt: "1798526148"
    name: operator
    owner: helm
    status: deployed
    version: "1"
  managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          ".": {}
          f:release: {}
        f:metadata:
          f:labels:
            ".": {}
            f:modifiedAt: {}
            f:name: {}
            f:owner: {}
            f:status: {}
            f:version: {}
        f:type: {}
      manager: Helm
      operation: Update
      time: "2026-12-29T06:35:48Z"
  name: sh.helm.release.v1.operator.v1
  namespace: operator
type: helm.sh/release.v1
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    helm-fixup/unfinished-install: operator
    meta.helm.sh/release-name: operator
    meta.helm.sh/release-namespace: operator
  creationTimestamp: "2026-12-29T06:35:48Z"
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
            f:helm-fixup/unfinished-install: {}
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
      time: "2026-12-29T06:35:48Z"
  name: hook
  namespace: operator
spec:
  clusterIP: 10.96.127.203
  clusterIPs:
    - 10.96.127.203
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
