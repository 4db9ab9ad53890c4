apiVersion: v1
data:
  options.json: eyJ2ZXJzaW9uIjogMiwgImNvbmZpZyI6IHsib3B0aW9ucyI6IHsibW92ZSI6IFsiZGVwb3Q9c2hvcCJdLCAia3VzdG9taXplIjogW3sidmFsdWUiOiAiLiIsICJmaWxlcyI6IHsia3VzdG9taXphdGlvbi55YW1sIjogInJlc291cmNlczogW2FsbC55YW1sXVxucGF0Y2hlczpcbiAgLSBwYXRoOiBwYXRjaC55YW1sXG4iLCAicGF0Y2gueWFtbCI6ICJhcGlWZXJzaW9uOiB2MVxua2luZDogQ29uZmlnTWFwXG5tZXRhZGF0YTpcbiAgbmFtZTogc2V0dGluZ3NcbmRhdGE6XG4gIG92ZXJsYXk6IHBhdGNoZWRcbiJ9fV0sICJwYXRjaC1maWxlIjogW3sidmFsdWUiOiAicGF0Y2gueWFtbCIsICJmaWxlcyI6IHsicGF0Y2gueWFtbCI6ICJhcGlWZXJzaW9uOiB2MVxua2luZDogQ29uZmlnTWFwXG5tZXRhZGF0YTpcbiAgbmFtZTogc2V0dGluZ3NcbmRhdGE6XG4gIGZpbGU6IHBhdGNoZWRcbiJ9fV0sICJyZWdpc3RyeSI6IFsibWlycm9yLmV4YW1wbGUiXSwgImxhYmVsIjogWyJ0ZWFtPXdlYiJdLCAicG9kLWRlZmF1bHRzIjogeyJub2RlU2VsZWN0b3IiOiB7InBvb2wiOiAic21hbGwifX0sICJwb2Qtc2VjdXJpdHkiOiAicmVzdHJpY3RlZCIsICJkcm9wIjogWyJTZWNyZXQvdGVzdC0qIl19LCAidXNlZCI6IFtdfSwgImZsYWdzIjogeyJvcHRpb25zIjogeyJpbWFnZSI6IFsibmdpbng9bmdpbng6MS4yOCJdLCAiYW5ub3RhdGlvbiI6IFsib3duZXI9d2ViIl0sICJwcm90ZWN0IjogdHJ1ZX0sICJ1c2VkIjogW119fQ==
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: app
    meta.helm.sh/release-namespace: shop
    owner: web
  creationTimestamp: "2026-12-29T07:35:14Z"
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
            f:owner: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
        f:type: {}
      manager: helm
      operation: Apply
      time: "2026-12-29T07:35:20Z"
  name: app-helm-fixup-options
  namespace: shop
type: helm-fixup/options
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzd4V2JVL2pPaGIrSzVIM0t5MUpDbVdiYjlDNURha1lHQXJUdE5tdXJoejd0REg0N2NaT1MwRDg5NVVUMHNJd2M2WGR2YnBXcFBhOCtqbVBuWlB6Z2lRV2dDS0V0VVpIaU1tMVF0RUxXclBTMk44cGFLNXFvQ2hDb1I4T2UwSFlDMGYzL2xrME9JMkNRVDhNQi84YyttZEJobzRReC8rZFB3VkRTcVl0VXhKRktKSEdZczQ5b29UbVlBRWRJV094clF5S2tLazBsQVlvVVBSNmhFaUJTK3NRQ3JDWVlvdmQvdzhsYktFMGJkYWc3L2Q5ZElTd1p2TzljaHU2TkZ5UlJ4VEppdk1qWkVGb2ppMllUckhGdkhMU0M5cVVBSmJKRFlwUUFad3JGMnBJQVFKM3ZxMGtGTFdzd2VEN2Z0QnJubnZmajVySGxidG0vSkQvNFAyWnBiQi9kbm95SEFZblFaZzE5U3E1WnBzZnNUQm5FbGl5TlJpTEl0VHI5VmJ5SDk2ZHFrb0NrWWUxUHQ1WGRWd0FGNzAxZTZwMHY4YUNyK1NCajhqYkJpdjV5Q1NOdkRzZ0pkaVY3SWlOVnRMekhMTk52dDRoUzA4MXgyWTZ1OUhZYldvS3BaMks0eHk0YWFJOXp3SVdrYmVEM0lsWVNtVnhFL3RtVmpzSjVadmQxaG9pNzdETjhYNmJQWm8zVGYvQk9PaFFUOE5zTVgzRzZhaEtIdFRtSzl0dEVuRzl6VVdtc3pvWkpwZUc1WU1MMzlsSko2ZWpNTHRMaHNuRXNDeWU3L0xCN1lpRXhaYU1wL1JxZk03d1lQNU00NUhGQzgxZHpuUmdHQlVUUTlQdjdJYWRzeXVXbUdROEZUaDk0bDNPZHpFRmpmazJaNmVueXpRd0xqNlJVMDdDVVVERU5TZlBhcE9HRTVPUFcvdGkvbFNSZU9Jdnc0S1RaMDF5ZHI2NXVydllMUmN6ZGNPYTN3ZmMrY1luek9Gci9UY1ZwQk9iajVOaE1wNFdKT1pweDhNTnV3aS96cDhxSFBJcSs2STJ0K0dveWdTWDkrbGt0NGhQYmJhWUZabkxjZC91bDR1SnplN1Zob1J6bjhhOHlnYlhKQmV6Z3NhL0RSZnh5U2FKUjQ1anMxdzhEcFBMaTRMRzF5cExaeVJuMDlGNjdqc3UzbkFHRFNjLzQrd0h6Si80Ky90cnluUWVmLzlWUFhXV1VrMEdzeHJlN2ttZThwcUlVWDBsNWlmTE5Oamw4WGUydUhOMzdhbFlpbmx6em1rOTliTjBZcjh0S0YreTlpNlJlUFI0bGM1NEppWkJmamw3ZG41UVQ2czhuUEh2NGR4azZiV2ZEeEoyd3k3T0VubXh6Y05keTFjWUZIbThZK3RGeTI4ZTNsb1N6aC9vWXFycDVXUHJJK2JQOUhLcWw0TVp6MXBPSDRrWTdkNnczR2ZwZFowdGJyYzBuai9Uc2Y5SHdvT1J3MFFYMTg1L21Fd3NYVGMxWkdhWjBnN2JsbHpPZEI2ZWRuS1JpOU10alNkKzk0Nmw5WFJMdzFOT0hvSkJsaVl0RC9LaXpnY3p2aHpjdWxwOEl1ZTh5UzNuejFuYTZQTEZJaGl0NUVyK2FhUENuUDlwaHhvM3ZmQXIxajl0VWdhc2E0OS9kVnZhNzlMMTM4Z3JtSk5MMkxJVzRRb0ZLOVQwcHkyVUhOZVJwN0VsQlZDbmM1My9uZUwvSXVDYlV4a0wwczRWcndTTU9XYmlwMlE0OFJkRWZDN1g5ZHkrS1k1TE1BMnNubGFja1RyeUhnSDBaMForemFYUlFCb3RKZ1NNK2Fvb21Najcxd3d3VFV0bTRVWVMrSGZMWGJ0VGw2T0VQeW93MWtUZWk3R3F4QnVJdkNCbXIvOFRYMWhyYzN3ZzdVc3psQWlRUC8rMnZaWDBGOTZZUFFzR09CQ3J5amNmNGU3QVZadlVlOEZhTi82dnp0aVYxSG0raCtrVy96SHE2QURvdFhQNmpPcnp5WG5lSHAxYlJFbUxtWVR5RU5IN3lFdTdtR2lPUkxDeVZHVWZuckFiMDQ0NXkwdGMxc2R5dytSVEZQVERzME9FQVZLVnpOWmpKUzA4MlhlQVBBOXpybmJmU3JabEhEYndteUdZTjdBamI0MjVnZmV1Qkd1Y004NHNBL01oaCtmUlV1a2ZWRDN2L09xcVUwbEY0ZTdqQ2JpbGxlS1Jad1RtdkZQK0dtdFp5WE56cmVSTUtSdDV0cXpnUTRWdVhQMVdxdVlWZjQra0hXVm1sWFJqM2hkWTQ0cGIxLzNlVDZmQkVkcmZPVGZsRmtvM282cm05ZThDYktIY0ZHME1ScS8vQ1FBQS8vOHV2U1Bhb3dzQUFBPT0=
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T07:35:14Z"
  labels:
    modifiedAt: "1798529714"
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
      time: "2026-12-29T07:35:20Z"
  name: sh.helm.release.v1.app.v1
  namespace: shop
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzd4V2JXL2lPaGIrSzVIM2E2RkpHT2drMHYzUU1wYzBxQzlUMmhMSXNycHliSk40NnJjYk8wQmE5Yit2bkJCb3A1MjcwdTdWUmtqZzQzT09uK2Z4eWVHOEFBRTVBU0dBU29FVFFNVmFndkFGckdtcHpSK1lLQ1pyZ2tFSWZOY2Y5VHkvNXdjUDdsazRHSWJlb08vN2c2OGo5OHhMd1FsZzhELzVCLzFoNExyZTBITkhOZ0FUalVxcURKVUNoT0JSNVNYRXhFR1NLMFlNQVNkQUcyZ3FEVUp3eVBwNkFsQUJTMk1CY21JZ2hnYmEzKzhZYkVpcDI1eGUzKzI3NEFSQVJlY0g0OGEzYVpoRVR5QVVGV01ud0JDdUdEUkVkNFlOWkpWZHZZQzhKTVJRa1lNUUZOVEdhVlFRRGp2SGRzVWxOclFCNExxdTEycytENjRiTmgvTGRFM1pNZm5SKzZOQ1gvc0R6eHVlalR6L0xHM0lTckdtK2FkQU9CUjBUYlFCSWVqMWVpdnhEK2RlVmlVaW9RT1ZPajFRT2kwSTQ3MDEzVldxWDBQT1Z1SW9SdWhzdkpWNG9nS0h6ajFCSlRFcjBha2Fyb1RqV0ZtYmZMMWpscDVzYmt4MysxcEJlNmd1cExJbUJqUENkQlB0T0laQUhqcGJrdGtsRkVJYTJNVHV0K1ZXa0hLL2IycEZRdWQ0ek9uaG1BT2F2YVgvUTF2b0swRHFxWjh1cHM4d0NhcjRoOHl2NlRhUCtjMG00NmxLNjNnVVgycWFEUzVjdTQrNmRSTDQ2WDA4aWllYXB0RjhtdzN1QXVRWEd6U2U0cXZ4T1lXRCtUT09BZ01YaXRtY3lVQlR6Q2NhSjQvMGxwN1RLeHJyZUR6bE1ObXhMdWVibUFKSGJKUFI0WENaZU5yR3gyTEtrQjk0aU44dzlDenp4Si9vYk56dUwrYTdDa1VUZCtrWEREMHJsTkh6L09yK1lydGN6T1F0YmI1L3dNNDMra0l0dnRZL3IwZ3lNZGs0SHNYamFZRWlsblE2M05JTC8zcStxNkRQcXZTYnpPLzhvRW81RXcvSlpMdUloaVpkeklyVTVuaG96OHY0eEtRUE1rZiszTVVScTlMQkRjcjRyTURSNzZORjlDV1BvOEJxckplTHAxRjhlVkhnNkVhbXlReGxkQnFzNTY3VllvL1RhelQ1VExPZk1IL1E3Ly9QS1ZWWjlQZ3JQbldhWUlVR3M1cnM2eVJMV0kxNFVGL3grWmRsNG0yejZKRXU3bTJ0N1lvbG56ZjNuTlJUTjAwbTV2c0NzeVZ0YXdsRndkTlZNbU1wbjNqWjVlelorcEY2V21YK2pEMzZjNTBtTjI0MmlPa3R2VGlMeGNVbTg3ZXRYcjVYWk5HV3JoZXR2cGwvWjVBLy80RVhVNFV2bjFvZlBuL0dsMU8xSE14WTJtcjZoSGl3M1dONVNKT2JPbDNjYlhBMGY4Wmo5OCtZZVlIRmhCYzMxbjhVVHd4ZU54eFN2VXh3aDIyRExtY3E4NGZkV21YSlJIVHZTOGF4eWtRZTdMOUgxL2RmNnR2OWU3Tk1obFUybU8zcmYrOC93Rlc2aUFQc3oybk1XaTZJQjY3bGJmUGp5Nm1YdGh3OTVNK2ZHdXllRjZ6dmZ2dHRCVlppSmY2eXNVSEcvcktqalp2ZWVRM1ZwMDFORTJQYjZkL2R4ZzZuZFAwNmRBcHExeVhaMEJiaEN2aVduZVBJRFNrWnJFTkhRWU1LZ3EzTi9sTzhNZnhQQW55M0ptMklNSFBKS2s3R0RGTCtxUmgyK1FzaFB0SzFQYnF2aTlPUzZBWldUMGxHVVIwNlQ0U29qNHI4V2t1dENHcXNFQ0dpOWJYRVJJZk9QMmNFNHFTa2h0d0tSUDdWYXRlZTFPVW95WjhWMFVhSHpvczJzb1E1Q1Iwdm9xLy9sVjVRS1gxNkZPMWJNMnB3SWo3L0w5eFQraHNyNXFDQ0pvd2dJOHU5RDdjMWNOVW1kVjZnVW8zL3E5M3NLSFdlYjJIYWgvMGNkWElFOU5vNWZVVDE4ZVljNTRET1BrZ0tBNmtnNVRHaTkxNlg5cUc4dVJKT3kxS1dmYktEZHFJN1pUUXJZVm1maXB5S1hlajEvYS9IQ0UxUVZWSlRqNlV3WkdmZUFISWN5SmpjZmkvcGhqS1NrOTgxZ3F5QkhUcHJ5RFI1NjRxZ2dobGwxRkNpMytWd0hGeEs5Wk9wNTV4ZlhYVW1JVEc1ZjM4RDlsRlNzdERSSERMV0dYK050YXpFdWI2UllpYWxDUjFUVnVRZFF6dlpmaTlsODRxL1JkS09Qck5LMkxId0cxbkRpaG5iL2Q2T3N2NEpPTlFjQ0lFdHVtYXVWYXorZ3hOVFNEdHhhdzNCNjc4REFBRC8veU5iTUFIUEN3QUE=
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T07:35:19Z"
  labels:
    modifiedAt: "1798529714"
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
      time: "2026-12-29T07:35:20Z"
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
  creationTimestamp: "2026-12-29T07:35:14Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    team: web
  managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:file: {}
          f:greeting: {}
          f:overlay: {}
          f:revision: {}
        f:metadata:
          f:annotations:
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
            f:owner: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
      manager: helm
      operation: Apply
      time: "2026-12-29T07:35:20Z"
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
  creationTimestamp: "2026-12-29T07:35:14Z"
  labels:
    app.kubernetes.io/managed-by: Helm
    team: web
  managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:helm.sh/resource-policy: {}
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
            f:owner: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
        f:spec:
          f:accessModes: {}
          f:resources:
            f:requests:
              f:storage: {}
      manager: helm
      operation: Apply
      time: "2026-12-29T07:35:14Z"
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
  creationTimestamp: "2026-12-29T07:35:14Z"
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
            f:meta.helm.sh/release-name: {}
            f:meta.helm.sh/release-namespace: {}
            f:owner: {}
          f:labels:
            f:app.kubernetes.io/managed-by: {}
            f:team: {}
        f:spec:
          f:selector: {}
          f:template:
            f:metadata:
              f:annotations:
                f:owner: {}
              f:labels:
                f:app: {}
                f:team: {}
            f:spec:
              f:containers:
                k:{"name":"web"}:
                  ".": {}
                  f:image: {}
                  f:name: {}
                  f:securityContext:
                    f:allowPrivilegeEscalation: {}
                    f:capabilities:
                      f:drop: {}
              f:nodeSelector: {}
              f:securityContext:
                f:runAsNonRoot: {}
                f:seccompProfile:
                  f:type: {}
      manager: helm
      operation: Apply
      time: "2026-12-29T07:35:20Z"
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
