apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    meta.helm.sh/release-name: operator
    meta.helm.sh/release-namespace: operator
  creationTimestamp: "2026-12-29T06:36:04Z"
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
      time: "2026-12-29T06:36:04Z"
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
      time: "2026-12-29T06:36:04Z"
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
  creationTimestamp: "2026-12-29T06:36:05Z"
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
      time: "2026-12-29T06:36:05Z"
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
  password: b3VYRHdud0cxQ2dlWnVLckNPZG4=
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: operator
    meta.helm.sh/release-namespace: operator
  creationTimestamp: "2026-12-29T06:36:05Z"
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
      time: "2026-12-29T06:36:05Z"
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
  creationTimestamp: "2026-12-29T06:36:05Z"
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
      time: "2026-12-29T06:36:05Z"
  name: operator-helm-fixup-options
  namespace: operator
type: helm-fixup/options
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzZ4WGEyL3F1dEwrSzFIZWI2K2dLeGRncjBUYUh3b3RJWlRTRGJTNWVGTnRPYlpKREk0VEpRNEJxdjczSTRkTDZib2RuWFdPbEEvT2VEeVhaNTd4Skc4cWh5bFJiVFhMU1FGRlZxZ3RsZkpWcHRwdjZvb1dwZmdIazV4bGU0SlZXelUwbzlmV2piWmhQV3M5Mit6Wld1ZEc2MW1kanFGLzdRRzFwVEw0SHg3QXBFUUZ6UVhOdUdxckxpOEZaRXhCV1pveklvamFVa3NCUlZXcXRucXgrdDVTVVFJTElTTk1pWUFZQ2lqWDMrZXhKVVY1Tkt6ZmFEZWEybEpoVHIyTGNHdElXeXhERzlYbUZXTXRWWkEwWjFDUVVyWC92aGk4Q0w5QXhtNzJNR1V5N3NhcEdnYjkzRXU5UFRMWU5scG5zWHdIUWFJQnYzdUF2bFdoZmJkNEdqMVcwUCs2eGV2N0IyaXdDdHhsOGN6MER0aXh4RXZxSFNMVDI0ZUdkdzk4a0VjcDArUzVRYW96N0F3M1lUQlBudUlzZHAxdUV2a3ZQWGVFYytCZ2hrZVBGVExuVzVSNm0wbnFkVUpmcnlQbjVRR1pmUlllc2dkMzBPY290WFIwbDhVLzBuTUgvVU5vV0RWNHp1TG5kQ2hBTUsxRGY4ckE3ZG1YZDNpaS9UL084WG9HMndERDB5YURmaDJOdkgzbzExZXhUSzBCdlkzeEdRZisySlB2N3VCV2ZNUWQ3azZ5MkIxTkdlS0FTYnQ0Tk5iQkxEdktCMzJKeVQ3ME1YdWlmUTF4ajEyZFdVUEhFK0d6ek8zMnJMOUZqbGZOdlA3WVcwK2ZReU5oa1gvZmMwZENJMEZmMnRpR2FjNUNjMWE2bzFoQTA2TWdHRmNnbURPMDEydVVlZ2NRakEydzBQVW9GVlZrNG1yaWd4ejR1dzA2bkdJTHRJZkpRaE9EZEZoRER6REVwM2xrZEk3NXBDS1AwbG5QSFRiNTVLSHg4aEQ1bmhiNjh3UTc5dzBHa2NUMk9ZdWhZMjFoblIrUTQ2MmJlbzc2VzhUbkV1T0ltSEk5NjdsM00rM1IxUEdBYW1JeXl4UGtNQjhFNDRaSFQ3UnZQTTd5QXZyZHpSUHRQd04vdWdmQjdLZitJc2ZpME84OEFHZW9IVEhyMTJFd1BXREQya3ZjaVZuR0tCMVc0SDVZSWlkSm5ya24zRHUzZGtkMUhLNUR5ZCsxTzlLdG44U1NBRWZQa1NteDZPNkJqM05renZkaE1KZllWUENRSENZcDIwN01hNHhBRWpsczAraWtPQUQrT0lzTXE1Z1pWZ1ZTeG5Fd1RyRER0bEdjQ3hETWs2dTRxOURYbTFvaXg1TSt0aWpPemZONTFIRDlpbWZPTkFQK3RKandxUmFaWXdZR1hVYWNvVURPN3NTbC9qcHlHSXY0L0M0eXVpbjBVZThiWHNvNlNnNmQvVForSnFjNGtObFBUdnQvdUlQdUF2ZzdGZ1pUTnRrY2V3WTV3elZZOUsxVm9CMTVPaHJya2VNZG1wb1BUajB4RWhMUFVkT2ZvOGVlT3hRTjc0RS9xMENRSkZIUUw0R25sYTV6emJsdXd4V1haalJZMURINnVEY2FPVDcxSjlMbE9hc0daenk1dEYvU0J6ckdxMU9mSWFuNzRxVWc5ZFpZK3IvdmJxUDA1Uml2TTl4RVBqczBmY3pHREtlTVlmMXpESGc5L0JsSHY4OWpZVjN6Tm9EK25QK0t0eUJsZTJUT0h0U1dtbVpZME9ZQy9tYUk2TFptM1dqYTEwN3ZqMjdQQXVyN2EwdmRRbGJKVy90NGpaY29JU244L1BaaFR0TTB2ZDA4ejVwbU40K2NSQ3ZLUGl6OE8rZTZabHBXVndkeWdLU1EweFVwaFdxcjdYWjd5ZjlQV1dSVmdZaXR4SVRMV1VSd085cTM4NndVQmVHWUZPMU9NMFdXL0dNYTJjcFdYL0lONWRoV0ZnUVZSQ3o1ZWJiWlM2NG9jaGJaeW5tMnRSUEMwdmFLN3FxOG5UWERzendybFRsRVY1cFN6R0JFV05tWVVSUkJZR29yTlltV1hPeHpZaXNmcHI1Y1RGM2NuaVEzNjFMR3VGVEpmbXljNisydXMvaHhVY2R1YXRVbnJsRTVNOXgwbDRTcFY4cDlxUi82T3gwczNJYUgyUEdTNkZrM2dlL1NJTkN0eWVDVzRtREt3RUR1Qzd5YS9mbm5VbDN5SmY4R3luTStYNzZmeHIrQkk4dGl5bjhEc1l1WkhKWmxuUlhZVmlMVEMrY2pYR0VON1dZR1pqNzNKbWd6L1FzNG5UOS9Qd3VZVTdJVGhKY04rcHV2NVEzTnZueWtOcWhLa2FWelVqWjI3OGlLY2lvTDljTmthNHBqSXNxYlVtUUZ3VGRrQitYSDFhL1NMSE9DR21sY1pGVnVLOStmTEZFbXVUTTl3NGN2WU5ySzJ6Rkd2M0hiVW5KV0ZaQmR3bmlYbXFjUHM2UHI5aWxPbVo0TXBDVEZsbUJiRVVWRlRoS1JGVEFtbjBSTlU1OUNsendsL1BZdjF6TVhSN255ZGlSM0ZxMEpFaTFsMTk1VUVTazRFYVJzNXdWcGZMUXJ2dUZaemRzclNoZ3VqK2JmL3pmVUs3WVVrUitXSThteXpXOVFUMUVnNTVtQTRvS2JjdDI2RlpjY0tCT0MyL1Q0RVgxdDlsTFFQQ3RFYVN0L3Y4bUZyWFE2NXZ2cmY4RlNuTkpTTGdzUzAxSVVUWERmczlXRGpHSW9LSTk5RXNuMEJ4bGYwYmc2NnYveW92c1ZJdlhSbU53NVV3Z2xCRzErUUhURUtPSGk2TmIrWUJtVjJiNTlsS1gxbzZJMGhDMHFSczVzZllNNWRXUmpTQ0EvKzNwdEtSLzR5TzJsK3Y5TDliV2xGS2RXbGJKVEk3eTJUaTQrcVRiZVNvckovV3BGa0t6Vk5PTk5EaGV3NTJSTFNYM2xaS3UveWh2eitvZEhiNm1YVkQ3L0U4RThaL3QvVWlLU1RQNmdsU1ZVMy84VkFBRC8vd0o4K0RzRURnQUE=
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T06:36:05Z"
  labels:
    modifiedAt: "1798526165"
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
      time: "2026-12-29T06:36:05Z"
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
  creationTimestamp: "2026-12-29T06:36:05Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    team: web
  managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:helm-fixup/unfinished-install: {}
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
      time: "2026-12-29T06:36:05Z"
  name: hook
  namespace: operator
spec:
  clusterIP: 10.96.96.78
  clusterIPs:
    - 10.96.96.78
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
