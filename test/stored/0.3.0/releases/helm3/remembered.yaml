apiVersion: v1
data:
  options.json: eyJ2ZXJzaW9uIjogMiwgImNvbmZpZyI6IHsib3B0aW9ucyI6IHsibW92ZSI6IFsiZGVwb3Q9c2hvcCJdLCAia3VzdG9taXplIjogW3sidmFsdWUiOiAiLiIsICJmaWxlcyI6IHsia3VzdG9taXphdGlvbi55YW1sIjogInJlc291cmNlczogW2FsbC55YW1sXVxucGF0Y2hlczpcbiAgLSBwYXRoOiBwYXRjaC55YW1sXG4iLCAicGF0Y2gueWFtbCI6ICJhcGlWZXJzaW9uOiB2MVxua2luZDogQ29uZmlnTWFwXG5tZXRhZGF0YTpcbiAgbmFtZTogc2V0dGluZ3NcbmRhdGE6XG4gIG92ZXJsYXk6IHBhdGNoZWRcbiJ9fV0sICJwYXRjaC1maWxlIjogW3sidmFsdWUiOiAicGF0Y2gueWFtbCIsICJmaWxlcyI6IHsicGF0Y2gueWFtbCI6ICJhcGlWZXJzaW9uOiB2MVxua2luZDogQ29uZmlnTWFwXG5tZXRhZGF0YTpcbiAgbmFtZTogc2V0dGluZ3NcbmRhdGE6XG4gIGZpbGU6IHBhdGNoZWRcbiJ9fV0sICJyZWdpc3RyeSI6IFsibWlycm9yLmV4YW1wbGUiXSwgImxhYmVsIjogWyJ0ZWFtPXdlYiJdLCAicG9kLWRlZmF1bHRzIjogeyJub2RlU2VsZWN0b3IiOiB7InBvb2wiOiAic21hbGwifX0sICJwb2Qtc2VjdXJpdHkiOiAicmVzdHJpY3RlZCIsICJkcm9wIjogWyJTZWNyZXQvdGVzdC0qIl19LCAidXNlZCI6IFtdfSwgImZsYWdzIjogeyJvcHRpb25zIjogeyJpbWFnZSI6IFsibmdpbng9bmdpbng6MS4yOCJdLCAiYW5ub3RhdGlvbiI6IFsib3duZXI9d2ViIl0sICJwcm90ZWN0IjogdHJ1ZX0sICJ1c2VkIjogW119fQ==
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: app
    meta.helm.sh/release-namespace: shop
    owner: web
  creationTimestamp: "2026-12-29T07:34:45Z"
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
            f:owner: {}
          f:labels:
            ".": {}
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
        f:type: {}
      manager: helm
      operation: Update
      time: "2026-12-29T07:34:50Z"
  name: app-helm-fixup-options
  namespace: shop
type: helm-fixup/options
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzd4VzdWUDZQQmI5VnpyWnI0QzBpQTc5cHZ3ZWFobEVSVzFMbDUyZE5BazBtcmVuU1lIaStML3ZwRmpFdDkzWjNkODgrYUk1T2ZmZWMwOWU2QXNRa0JQZ0E2Z1VhQUVxbGhMNEwyQkpDMjMraVlsaXNpSVkrTURyZW1kdDEydDdnNGZ1dWQ4NzlVOVBPMzNYNjdxdWQ5NVBRUXN3K0Y4R1lNS0lxYW4xUktPQ0trT2xBRDRJaFRhUU1RZEpyaXdKdElBMjBKUWErRUNYaWhTYVlJTEJhd3VnSEJiR0N1YkVRQXdOdFA5LzZHaE5DcjNQNm5hNm5TNW9BYWhvZEFEWG5rM0RKSG9HdmlnWmF3RkR1R0xRRU4wQWE4aEtPM3NCcTRJUVE4VUsrQ0FuakVrYnFsRk9PR3k0UzhxYVFLdE9paVZkZlk2a05veERRWmRFRytDRGRydTlFSDl6N21WWklPSTdVS21UZzRZVHlGaW5ncHd0eEx0czMxbTdDL0ZNQmZhZFlWM2lHcXFGYUN6d0Y4SnhyQWUrbzRteFZYV0RhQVZ0Q1oxTFpTRUdNOEowelhjY1F5RDNuUTNKN0JRS0lRMjAyOUVzeTQwZ3hkdjZvVXJUbHUvazFNNExzcVo3aFF2Z0xvQ0Y1Sm9VREZhK282QkJPY0VXc3k0ZEFmK1hBYmNXMG9ZSUUwbFdjakpra1BKdnpiRFRINHo0Mm01T0dPL28vS1FndXBiVlZwSlJWUG5PTXlIcXF5TS9lNmtWUVRVS0VTSmFYMHRNdE8vOGZVWWdqZ3RxeUkxQTVCOTc3L2FWbWh3RitiTWsybWpmZWRGR0ZuQkZmTWNONk92LzVCZFVTcCs4bS9hcnZxZWNDUE90VTI4dC9jWVRjM0JCRTBhUWtjVWJoOXN6TU5rbmRWNmdValgvMVM0MkxUWE1ZNWwyc005UnJYZEJydzNwcTZxdk8rYzRCM1YySUNrTXBJSVV4eEh0ajg0MGcvSjZXemd0Q2xsMHlCYmE5K3FFMGF5QVJYVWlWbFJzZmJmam5SL0hhSUxLZ3BwcUtJVWhXK01mcnprT1pFeHViZ3U2cG95c3lCOGFRVmJMOTUwbFpKcDhKQ09vWUVZWk5aVG9UM2tjQnhkU2ZRRnRKeGVUU1FNTGljbjl4eDJ4UTBuSmZFZHp5RmdEL3F5NktNV0Zua294azlMNGppbktJNUdhSVB1RzN4YXl2dkxIYWt5bGlPL01TbUVvSjcvSUVwYk0vSWVqYmU5a2UwbTNwZnEzTDhJOVFRWDUvbUJEcGRydldkcXkvc0g1M2EvanZyUDNNaWVITWdjMWIwam5TVnZwcEJwN2FUTGV3WGhRaGs5eWRVMDNxNUJQMXhsUFZWcUZaK0dWcGxudnNtdlhVVE9QQjE1Nkg1NkZJMDNUSU5wa3Zic0I4dkkxR283eFpIaEJZUy9hNFdCZ1lLS1l6Um4zTk1WOHBISDhTRy9vQlozUVVJZkRNWWZ4bGpVNWoySnlITEIxUnZ2OWVleHFHeCtLTVVQZXdFVjh5dEJPcm1KdnBMUGhmajJKdGlVS1J0MjVsek8wVXlpakY2dkovZVZtbnN6a0RhMy9Qc0dHRzV4U3EyL1BYNVVrSHBsc0dKNkZ3M0dPQWhZM1B0elFTKzg2MnBiUVkyWDZTNjd1dkVHWmNpWWU0dEVtQ2ZvbVRXWjVhbk04N090bGZHVFNCN2xDWHRURkFTdlQzaFJsZkpiajRJK3pKRGhkaGNIQWVxem55Zk5aZUhXWjQyQXEwM2lHTWpvZUxLT3U5ZUpOcDF0NzhwMW5uelIvOGUrdjd5bFZXZkQ0VXo5VkdtT0Zlck9LdkoyVExHWVY0b05xd3FQVGVleHVzdUNSSnZmMnJHM3pPWS9xZlk2cmNUZU5SK1kyd1d4TzkyY0pCWVBuU1R4aktSKzUyZFZzWjNta0dwZVpOMk9QWHFUVGVOck5laUc5b1pmbm9iaGNaOTVtNzVmbjVsbXdvY3RrNzIvbTNSbmtSVTg0R1N0ODliem44R2lIcjhacTNwdXhkTy9wTStLRHpadVdoelNlVm1seXQ4WkJ0TVBEN3A4aGN3ZFdFMDZtbG44V2pneGUxajJrZWg3alJ0c2FYYzFVNXZXYmVaN3gvaG9IbzI1engrSnF2TVplbjZFbnQ1Zkc0ZDRIY1ZsbHZSbWI5KzVzTDEwa0lsYm5GdEV1aldzc1N4SjNzQkRIMzVWdUN4d2VEL3Q5bWtzRlh2OFZBQUQvLzJhTTRWNVhDd0FB
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T07:34:45Z"
  labels:
    modifiedAt: "1798529685"
    name: app
    owner: helm
    status: superseded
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
      time: "2026-12-29T07:34:50Z"
  name: sh.helm.release.v1.app.v1
  namespace: shop
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzd4VzMxUGpPQkwrVjF5NlZ4SmlCOExhVmZzQW1ZMXhDc0lRd0U1OFhGM0prbUpyb2w5cnlVa014ZjkrSlRzT21ZRzVyYnFiV3IwRXRiN3UvdnBUcS9FckVKQVRFQUNvRkRnQlZLd2tDRjdCaXBiYS9Cc1R4V1JOTUFpQU4vQkdQZGZyZWY3ajRDSVluZ1ZuWi8xejF4dTRybmR4bm9JVHdPQmZPZmo5MGNYRnVYdm0vMmJ4bURCaUdtU3owYWlreWxBcFFBQ2VWRjVDVEJ3a3ViSWdjQUswZ2FiU0lBQ0hERzhuQUJXd05KWXRKd1ppYUtEOSs3dHlOcVRVYlV5M1ArZ1B3QW1BaXNZSDQ4YXpZWmhFYXhDSWlyRVRZQWhYREJxaU84TUdzc3J1WGtGZUVtS295RUVBQ21yOU5Db0loeDF3UlZublphbEpzYUw1cDI0Y0Nyb2kyb0FBOUhxOVovRVA1MEZXSlNLQkE1VTZQUkE0aFl6MWE4alpzM2puSERnYjkxbXNxY0NCTTI1UzNFTDFMTHI2ZzJmaE9GYUF3TkhFMkt5NnMyZ0ZiUXBkU0dWTkRHYUU2UWJ2T0laQUhqaGJrdGt0RkVJYWFHK2lPNVpiUWNyOStTRkxWMWJnRk5UdVM3S2hMY05uNEQwRGE1SWJVakpZQjQ2Q0JoVUVXNXRWNmNqd2Z3bncxWnEwSWNMRWtsV2NqQm1rL0ZNeDdQWW5RbndzdHlDTTkzVnhXaExkME9vcHlTaXFBMmROaVBxb3lNKzExSXFneGdvUklscmZTa3gwNFB4elRpQk9TbXJJblVEa1g2MTJiYVl1UmtuK3JJZzJPbkJldFpFbHpFbmd1Q0Y5KzUvMGdrcnAwM2ZSdmpUdmh4TmhQbFZxWDlJdjdKaURDcG93Z293czl4aHVlK0NtRGVxOFFxVWEvSnM5N0VycWtNYzA3V0kvZXAyOEUzcnJRQjlaZmJ3NXh6bXdzd3RKWVNBVnBEejI2SDJ2VExjb2I2NkYwN0tVWlovc29CMVZwNHhtSlN6clU1RlRzUXZjdnZmYnNZOG1xQ3FwcWNkU0dMSXp3ZkdaNDBERzVQWnJTVGVVa1p6OG9SRmtEZjNBV1VHbXlmZGdCQlhNS0tPR0V2MURITWZCcFZRZmpMYVN5NXVieml3a0pnL2YzNGhkU2tvV09KcER4anJqejFtWGxialVNeW5tVXByQU1XVjFSRklUWk1mMzExSTJULzZZamFrVkNaeDVKUXpsNUF0WndZcVp2Mmh0K3laN0s3cXIxSCtkQ0E4RWxlVHp4b1pLOWQ2ajlHVHp2K1pYVDhlMnN2YzBwNGMwQnpaN1MvK2JibWNscWFkZXVwaSt3TVN2b204eXY2WGJQT0t6VGNaVGxkYlJLTHJXTkJ0ZURldzU2dmFKNzZVUDBTaWFhSnFHOFRZYjN2dklLelpvUE1VMzQwc0toL0VMRG4wREY0clptTWxRVTh3bkdpZFA5STVlMGhzYTZXZzg1VERac1M3bWtVK0JRN2JKNlBuNU1uRzE5WS9FbENIUGR4R2ZNZlFpODhTYjZHemNuaS9pWFlYQ3lXRHBGUXk5S0pUUnkvem00V3E3WE16bEhXMSt2OEVPRzU1Unk2L0Y1eFZKSmlZYlI2Tm9QQzFReUpKT2h6dDY1ZDNHdXdwNnJFcS95UHplODZ1VU0vR1lUTGFMOE55a2kzbVIyaGlQYmI2TVQwejZLSFBreFFNY3Npb2R6bERHNXdVTy94Z3R3ck04Q24ycnNWNHUxcVBvK3FyQTRVeW15UnhsZE9xdjRvSFZZcy9UYlRUNVRMTWZPSC9RNysrdktWVlorUFN6ZXVvMHdRb041elhaOTBtV3NCcHh2NzdoOGRreWNiZForRVFYRDdiWGRzV1N4ODA5Si9WMGtDWVQ4M1dCMlpLMnZZUkNmMzJUekZuS0oyNTJQWCt4T0ZKUHE4eWJzeWN2MW1reUcyVERpTjdScTR0SVhHMHliOXZxNWJsRkZtN3BhdEhxbTNuM0JubnhON3lZS255OWJqRThmc0hYVTdVY3psbmFhcnBHM04vdXVUeW15YXhPRi9jYkhNWXZlRHo0TTJLdWJ6bmh4Y3ppUjlIRTRGVlRRNnFYQ2U2NGJkRDFYR1hlZWJkWFdUSVIzWHZKT0ZhWnlQMzk3K2oyNGF5KzI3K2JaWEplWmNQNXZ2LzMrQ0d1MGtYa1l5K21FV3RyUWR3ZjJMcHRmSHc5ZGRPMlJoZDU4YnJoN3JyKzZ2NzMzKzFuMFBGSHFIY0NEc01HQk1CT0cvRDJud0FBQVAvL2gxbzlvNEVMQUFBPQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T07:34:49Z"
  labels:
    modifiedAt: "1798529685"
    name: app
    owner: helm
    status: deployed
    version: "2"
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
      time: "2026-12-29T07:34:50Z"
  name: sh.helm.release.v1.app.v2
  namespace: shop
type: helm.sh/release.v1
---
apiVersion: v1
data:
  file: patched
  greeting: hi
  overlay: patched
  revision: "2"
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: app
    meta.helm.sh/release-namespace: shop
    owner: web
  creationTimestamp: "2026-12-29T07:34:45Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    team: web
  managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          ".": {}
          f:file: {}
          f:greeting: {}
          f:overlay: {}
          f:revision: {}
        f:metadata:
          f:annotations:
            ".": {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
            f:owner: {}
          f:labels:
            ".": {}
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
      manager: helm
      operation: Update
      time: "2026-12-29T07:34:49Z"
  name: settings
  namespace: shop
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    helm.sh/resource-policy: keep
    meta.helm.sh/release-name: app
    meta.helm.sh/release-namespace: shop
    owner: web
  creationTimestamp: "2026-12-29T07:34:45Z"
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
            f:helm.sh/resource-policy: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
            f:owner: {}
          f:labels:
            ".": {}
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
        f:spec:
          f:accessModes: {}
          f:resources:
            f:requests:
              ".": {}
              f:storage: {}
          f:volumeMode: {}
      manager: helm
      operation: Update
      time: "2026-12-29T07:34:45Z"
  name: data
  namespace: shop
spec:
  accessModes:
    - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    meta.helm.sh/release-name: app
    meta.helm.sh/release-namespace: shop
    owner: web
  creationTimestamp: "2026-12-29T07:34:45Z"
  generation: 2
  labels:
    app.kubernetes.io/managed-by: Helm
    team: web
  managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            ".": {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
            f:owner: {}
          f:labels:
            ".": {}
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
        f:spec:
          f:progressDeadlineSeconds: {}
          f:replicas: {}
          f:revisionHistoryLimit: {}
          f:selector: {}
          f:strategy:
            f:rollingUpdate:
              ".": {}
              f:maxSurge: {}
              f:maxUnavailable: {}
            f:type: {}
          f:template:
            f:metadata:
              f:annotations:
                ".": {}
                f:owner: {}
              f:labels:
                ".": {}
                f:app: {}
                f:team: {}
            f:spec:
              f:containers:
                k:{"name":"web"}:
                  ".": {}
                  f:image: {}
                  f:imagePullPolicy: {}
                  f:name: {}
                  f:resources: {}
                  f:securityContext:
                    ".": {}
                    f:allowPrivilegeEscalation: {}
                    f:capabilities:
                      ".": {}
                      f:drop: {}
                  f:terminationMessagePath: {}
                  f:terminationMessagePolicy: {}
              f:dnsPolicy: {}
              f:nodeSelector: {}
              f:restartPolicy: {}
              f:schedulerName: {}
              f:securityContext:
                ".": {}
                f:runAsNonRoot: {}
                f:seccompProfile:
                  ".": {}
                  f:type: {}
              f:terminationGracePeriodSeconds: {}
      manager: helm
      operation: Update
      time: "2026-12-29T07:34:50Z"
  name: web
  namespace: shop
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: web
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        owner: web
      labels:
        app: web
        team: web
    spec:
      containers:
        - image: mirror.example/library/nginx:1.28
          imagePullPolicy: IfNotPresent
          name: web
          resources: {}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      nodeSelector:
        pool: small
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 30
