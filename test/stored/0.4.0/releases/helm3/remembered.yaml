apiVersion: v1
data:
  options.json: eyJ2ZXJzaW9uIjogMiwgImNvbmZpZyI6IHsib3B0aW9ucyI6IHsibW92ZSI6IFsiZGVwb3Q9c2hvcCJdLCAia3VzdG9taXplIjogW3sidmFsdWUiOiAiLiIsICJmaWxlcyI6IHsia3VzdG9taXphdGlvbi55YW1sIjogInJlc291cmNlczogW2FsbC55YW1sXVxucGF0Y2hlczpcbiAgLSBwYXRoOiBwYXRjaC55YW1sXG4iLCAicGF0Y2gueWFtbCI6ICJhcGlWZXJzaW9uOiB2MVxua2luZDogQ29uZmlnTWFwXG5tZXRhZGF0YTpcbiAgbmFtZTogc2V0dGluZ3NcbmRhdGE6XG4gIG92ZXJsYXk6IHBhdGNoZWRcbiJ9fV0sICJwYXRjaC1maWxlIjogW3sidmFsdWUiOiAicGF0Y2gueWFtbCIsICJmaWxlcyI6IHsicGF0Y2gueWFtbCI6ICJhcGlWZXJzaW9uOiB2MVxua2luZDogQ29uZmlnTWFwXG5tZXRhZGF0YTpcbiAgbmFtZTogc2V0dGluZ3NcbmRhdGE6XG4gIGZpbGU6IHBhdGNoZWRcbiJ9fV0sICJyZWdpc3RyeSI6IFsibWlycm9yLmV4YW1wbGUiXSwgImxhYmVsIjogWyJ0ZWFtPXdlYiJdLCAicG9kLWRlZmF1bHRzIjogeyJub2RlU2VsZWN0b3IiOiB7InBvb2wiOiAic21hbGwifX0sICJwb2Qtc2VjdXJpdHkiOiAicmVzdHJpY3RlZCIsICJkcm9wIjogWyJTZWNyZXQvdGVzdC0qIl19LCAidXNlZCI6IFtdfSwgImZsYWdzIjogeyJvcHRpb25zIjogeyJpbWFnZSI6IFsibmdpbng9bmdpbng6MS4yOCJdLCAiYW5ub3RhdGlvbiI6IFsib3duZXI9d2ViIl0sICJwcm90ZWN0IjogdHJ1ZX0sICJ1c2VkIjogW119fQ==
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: app
    meta.helm.sh/release-namespace: shop
    owner: web
  creationTimestamp: "2026-12-31T01:31:44Z"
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
      time: "2026-12-31T01:31:45Z"
  name: app-helm-fixup-options
  namespace: shop
type: helm-fixup/options
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzd4V1czUHl1aFg5S3g3MUZRZzJnVFA0TGVFN09HWUlTVWhpRzVkT1I1WUVWcUxic1dUQVpQTGZPekl4SWJkMjJwNDVla20wdFBiZWF5OWQ4QXNRa0JQZ0E2Z1VhQUVxVmhMNEwyQkZDMjMraVlsaXNpSVkrTURyZW9PMjY3Vjc3a1BYOVh1dWYzN2U2WjBQK2oyM2Y5NVBRUXN3K0Y4R1lNS0lxYW4xUktPQ0trT2xBRDRJaFRhUU1RZEpyaXdKdElBMjBKUWErRUNYaWhTYVlJTEJhd3VnSEJiR0N1YkVRQXdOdFA5LzZHaERDbjNJNm5hNm5TNW9BYWhvZEFRM25rM0RKSG9HdmlnWmF3RkR1R0xRRU4wQUc4aEtPM3NCNjRJUVE4VWErQ0FuakVrYnFsRk9PR3k0SzhxYVFLdE9paFZkZjQ2a05veERRVmRFRytDRGRydTlGSDl6N21WWklPSTdVS216bzRZenlGaW5ncHd0eGJ0czM5bTRTL0ZNQmZhZFVWM2lHcXFsYUN6d2w4SnhyQWUrbzRteFZYV0RhQVZ0Q1oxTFpTRUdNOEowelhjY1F5RDNuUzNKN0JRS0lRMjAyOUVzeTYwZ3hkdjZzVXJUbHUvazFNNExzcUVIaFV2Z0xvR0Y1SVlVREZhK282QkJPY0VXc3k2ZEFQK1hBYmNXMG9ZSUUwbFdjakppa1BKdnpiRFRINHo0Mm01T0dPL28vS3dndXBiVlZwSlJWUG5PTXlIcXF5TS9lNmtWUVRVS0VTSmFYMHRNdE8vOGZVNGdqZ3RxeUkxQTVCOEg3dzZWbWh3RithTWsybWpmZWRGR0ZuQk5mTWNONk92LzVCZFVTcCs5bS9hcnZxZWNDUE90VTI4dC9Za241dWlDSm93Z0k0czNEcmRuWUhwSTZyeEFwV3IrcTExc1dtcVlwekx0WUorald1K0NYaHZTVjFWZmQ4NXhqdXJzUUZJWVNBVXBUaVBhSDUxcEJ1WDF0bkJhRkxMb2tCMjA3OVVabzFrQmkrcE1yS25ZK1c3SCsrMDBSaE5VRnRSVUl5a00yUm4vZE0xeElHTnllMXZRRFdWa1RYN1hDTEphdnUrc0lOUGtJeGxCQlRQS3FLRkVmOHJqT0xpUTZndG9PN21ZVGh0WVNFenVQKzZJSFVwSzVqdWFROFlhOEdmVlJTa3U5RXlLdVpUR2QweFJub2pVQk5rMy9MYVE5WlUvVldNcVJYeG5YZ3BET2ZsRlZyQms1ajhjYlhzbjJ5dTZLOVcvZlJIdUNTckk5d2NiS3RWK3o5S1c5US9Pbi8wNkhqcDdMM04yTEhOVTg0WjBuclNWVHFxSmx5YVRQWXlIWmZnazE5ZDB1dzc1YkpQeFZLVlZPQWl2Tk0xNmwxMjdqcHA1UFBUUyszQVFqalZOZzJpYjllNkd5TXMzYURUQjA5RUZoYjFvajRPaGdZbGlObWZjMHhUenNjYnhJNzJoRjNSS1F4Mk9KaHpHTzlia1BJbkpjY0EyR2UzM0Y3R3JiWHdvSmd4NVF4ZnhHVU43dVk2OXNjNUdoL1VrMnBVb0dIY1hYczdRWHFHTVhxeW45NWZiUlRLWE43VCsrd1FiYm5CT3JiNERmMTJTZUd5eVVUZ0lSNU1jQlN4dWZMaWhsOTUxdEN1aHg4cjBsMXpmZWNNeTVVdzh4T050RXZSTm1zenoxT1o0T05UTCtOaWtEM0tOdktpTEExYW12Um5LK0R6SHdlK0RKRGhmaDhIUWVxd1h5Zk1ndkxyTWNUQ1RhVHhIR1owTVYxSFhldkdtMDYwOStjNnpUNXEvK1BmWDk1U3FMSGo4cVo4cWpiRkN2WGxGM3M1SkZyTUs4V0UxNWRINUluYTNXZkJJazN0NzFuYjVna2YxUHNmVnBKdkdZM09iWUxhZ2g3T0VndUh6Tko2emxJL2Q3R3ErdHp4U1Rjck1tN05ITDlKcFBPdG12WkRlME12ZlFuRzV5Ynp0d1MvUHpiTmdTMWZKd2QvTXV6UElpNTV3TWxINDZ2bkE0ZEVlWDAzVW9qZG42Y0hUWjhTSDJ6Y3REMms4cTlMa2JvT0RhSTlIM1Q5QzVnNnRKcHpNTEg4UWpnMWUxVDJrZWhIalJ0c0dYYzFWNXZXYmVaN3gvZ1lINDI1engrSnFzc0ZlbjZFbnQ1Zkc0Y0VIY1ZsbHZUbGI5TzVzTDEwa0lsYm5GdEUraldzc1N4SjN1QlNuMzVWdUN4d2ZEL3Q5bWtzRlh2OFZBQUQvLzIzQmUrbFhDd0FB
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T01:31:44Z"
  labels:
    modifiedAt: "1798680704"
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
      time: "2026-12-31T01:31:45Z"
  name: sh.helm.release.v1.app.v1
  namespace: shop
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzd4VzIyN2pPQkw5RllIN0dqdVdmSm1SZ0hsSTNHTkZSaTRkSjVGc2JSWUxpcVFsdG5rYmtiS3RCUG4zQlNYTGNYZlNPOER1WVBqaXNIaXE2dFJoc2FKWElDQW5JQUJRS1hBR3FGaExFTHlDTlMyMStUY21pc21hWUJBQWIrQk5lcTdYRzdxUEF6Y1l1c0ZvMUIrT0p1T2hPeDZOVTNBR0dQd3poM0YvUEhKSEkvL1gwUy9XQVJOR1RBTnROaHFWVkJrcUJRakFrOHBMaUltREpGY1dCTTZBTnRCVUdnVGdtT0x0REtBQ2xzYlM1Y1JBREEyMGYzOVh6NWFVdW8zcDlnZjlBVGdEVU5INGFOeDZOZ3lUYUFNQ1VURjJCZ3poaWtGRGRHZllRbGJaM1N2SVMwSU1GVGtJUUVHdG4wWUY0YkFEcmlucnZDdzFLZFkwLzlTTlEwSFhSQnNRZ0Y2djl5eis0VHpJcWtRa2NLQlM1MGNDNTVDeGZnMDVleGJ2bkFObjZ6NkxEUlU0Y0taTmlodW9ua1ZYZi9Bc0hNY0tFRGlhR0p0VmR4YXRvRTJoQzZtc2ljR01NTjNnSGNjUXlBTm5Seks3aFVKSUErMU5kTWR5SjBoNU9EOW02Y29LbklMYWZVbTJ0R1g0REx4bllFMXlTMG9HNjhCUjBLQ0NZR3V6S3AwWS9pOEJ2bHFUTmtTWVdMS0treW1EbEg4cWh0MytSSWlQNVJhRThiNHV6a3VpRzFvOUpSbEZkZUJzQ0ZFZkZmbTVsbG9SMUZnaFFrVHJHNG1KRHB4L0xnakVTVWtOdVJPSS9LdlZyczNVeFNqSkh4WFJSZ2ZPcXpheWhEa0pIRGVrYi8rVFhsQXBmZjR1MnBmbS9YQWl6S2RLSFVyNkN6dm1xSUltakNBanl3T0cyeDY0Ym9NNnIxQ3BCdjltRDd1U091UXBUYnZZajE1bjc0VGVPdEJIVmg5dnpuR083T3hDVWhoSUJTbFBQWHJmSzlNdHlwdHI0YlFzWmRrbmUyaEgxVG1qV1FuTCtsemtWT3dEdCsvOWV1cWpDYXBLYXVxcEZJYnNUWEI2NWppUU1ibjdXdEl0WlNRbnYyc0VXVU0vY05hUWFmSTlHRUVGTThxb29VVC9FTWR4Y0NuVkI2T3Q1T0w2dWpNTGljbkQ5emRpbDVLU0JZN21rTEhPK0hQV1pTVXU5SzBVQ3lsTjRKaXlPaUdwQ2JMaisyc3BteWQveXNiVWlnVE9vaEtHY3ZLRnJHSEZ6SiswdG4yVHZUWGRWK3EvVG9RSGdrcnllV05EcFhydlVYcXkrVi96VjAvSHRyTDNOT2ZITkVjMkIwdi9tMjVuSmFublhycWN2OERFcjZKdk1yK2h1enppdDl1TXB5cXRvMGwwcFdrMnZCelljOVR0RTk5TEg2SkpOTk0wRGVOZE5yejNrVmRzMFhTT3I2Y1hGQTdqRnh6NkJpNFZzekdUb2FhWXp6Uk9udWdkdmFEWE5OTFJkTTVoc21kZHpCT2ZBb2RzbTlIeGVKVzQydnBIWXM2UTU3dUkzekwwSXZQRW0rbHMycDR2NDMyRnd0bGc1UlVNdlNpVTBZdjgrdUZ5dDFvdTVCMXRmci9CRGh1T3FPWFg0dk9LSkRPVFRhTkpOSjBYS0dSSnA4TWR2ZlJ1NG4wRlBWYWxYMlIrNy9sVnlwbDRUR2E3WlRnMjZYSlJwRGJHWTVzdjR6T1RQc29jZWZFQWg2eEtoN2NvNDRzQ2g3OVBsdUVvajBMZmFxeFh5ODBrdXJvc2NIZ3IwMlNCTWpyMzEvSEFhbkhnNlRhYWZLYlpENXcvNlBmMzE1U3FMSHo2V1QxMW1tQ0Zob3VhSFBva1MxaU51RjlmODNpMFN0eGRGajdSNVlQdHRYMng0bkZ6ejBrOUg2VEp6SHhkWXJhaWJTK2gwTjljSnd1VzhwbWJYUzFlTEk3VTh5cnpGdXpKaTNXYTNBNnlZVVR2Nk9VdmtiamNadDZ1MWN0eml5emMwZld5MVRmejdnM3k0bTk0T1ZmNGF0TmllUHlDcitacU5WeXd0TlYwZzdpL08zQjVUSlBiT2wzZWIzRVl2K0RwNEkrSXViN2xoSmUzRmorSlpnYXZteHBTdlVwd3gyMkxyaFlxODhiZFhtWEpUSFR2SmVOWVpTTDNENytUbTRkUmZYZDRONnRrWEdYRHhhSC9EL2docnRKbDVHTXZwaEZyYTBIY0g5aTZiWHg4TlhmVHRrWVhlZkdtNGU2Ni92cit0OS9zWjlEcFI2aDNCbzdEQmdUQVRodnc5cDhBQUFELy84RHFLekdDQ3dBQQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T01:31:45Z"
  labels:
    modifiedAt: "1798680704"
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
      time: "2026-12-31T01:31:45Z"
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
  creationTimestamp: "2026-12-31T01:31:44Z"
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
      time: "2026-12-31T01:31:45Z"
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
  creationTimestamp: "2026-12-31T01:31:44Z"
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
      time: "2026-12-31T01:31:44Z"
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
  creationTimestamp: "2026-12-31T01:31:44Z"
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
      time: "2026-12-31T01:31:45Z"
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
