apiVersion: v1
data:
  options.json: eyJ2ZXJzaW9uIjogMiwgImNvbmZpZyI6IHsib3B0aW9ucyI6IHsibW92ZSI6IFsiZGVwb3Q9c2hvcCJdLCAia3VzdG9taXplIjogW3sidmFsdWUiOiAiLiIsICJmaWxlcyI6IHsia3VzdG9taXphdGlvbi55YW1sIjogInJlc291cmNlczogW2FsbC55YW1sXVxucGF0Y2hlczpcbiAgLSBwYXRoOiBwYXRjaC55YW1sXG4iLCAicGF0Y2gueWFtbCI6ICJhcGlWZXJzaW9uOiB2MVxua2luZDogQ29uZmlnTWFwXG5tZXRhZGF0YTpcbiAgbmFtZTogc2V0dGluZ3NcbmRhdGE6XG4gIG92ZXJsYXk6IHBhdGNoZWRcbiJ9fV0sICJwYXRjaC1maWxlIjogW3sidmFsdWUiOiAicGF0Y2gueWFtbCIsICJmaWxlcyI6IHsicGF0Y2gueWFtbCI6ICJhcGlWZXJzaW9uOiB2MVxua2luZDogQ29uZmlnTWFwXG5tZXRhZGF0YTpcbiAgbmFtZTogc2V0dGluZ3NcbmRhdGE6XG4gIGZpbGU6IHBhdGNoZWRcbiJ9fV0sICJyZWdpc3RyeSI6IFsibWlycm9yLmV4YW1wbGUiXSwgImxhYmVsIjogWyJ0ZWFtPXdlYiJdLCAicG9kLWRlZmF1bHRzIjogeyJub2RlU2VsZWN0b3IiOiB7InBvb2wiOiAic21hbGwifX0sICJwb2Qtc2VjdXJpdHkiOiAicmVzdHJpY3RlZCIsICJkcm9wIjogWyJTZWNyZXQvdGVzdC0qIl19LCAidXNlZCI6IFtdfSwgImZsYWdzIjogeyJvcHRpb25zIjogeyJpbWFnZSI6IFsibmdpbng9bmdpbng6MS4yOCJdLCAiYW5ub3RhdGlvbiI6IFsib3duZXI9d2ViIl0sICJwcm90ZWN0IjogdHJ1ZX0sICJ1c2VkIjogW119fQ==
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: app
    meta.helm.sh/release-namespace: shop
    owner: web
  creationTimestamp: "2026-12-31T01:31:54Z"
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
      time: "2026-12-31T01:31:55Z"
  name: app-helm-fixup-options
  namespace: shop
type: helm-fixup/options
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzd4V2JVL2pPaGIrSzVIM0s0VzhBSE9iYjlDNURha1lHQXJUdE5tdXJoejd0REg0N2NaT1MwRDg5NVVUMHNMQVhHbDNyOWFLMUo1WFArZXhjM0tla2NRQ1VJeXcxdWdBTWJsU0tINUdLMVlaK3djRnpWVURGTVVvOU1QVFFSQU9vdURPRCtJb2lFK09ENE12eDFFWW5wd0dPVHBBSFArSEFSUU1xWmkyVEVrVW8xUWFpem4zaUJLYWd3VjBnSXpGdGpZb1JxYldVQm1nUU5ITEFTSWxycXpES01CaWlpMTIvOThWc1lIS2RGbURRLy9RUndjSWF6YmJLVGVoUzhNVmVVQ3hyRGsvUUJhRTV0aUM2UlViekdzblBhTjFCV0NaWEtNWWxjQzVjcUdHbENCdzc5dEpRbEhMV2d5Kzd3ZUQ5cm56L2JoOVhMa3J4dmY1OTk2ZjB1VC9GbjBKb3VpM3ZLMVh5UlZiLzR5Rk9aUEFrcTNBV0JTandXQ3dsUC93YmxWZEVZZzlyUFhScnFxakVyZ1lyTmhqclE4YkxQaFM3dm1JdlUyd2xBOU0wdGk3QlZLQlhjcWUySGdwUGM4eDIrWWI3TE1NVkh0c3ByY2JqZDJtcGxUYXFUZ3VnSnMyMnZNc1lCRjdXeWljaUtWVUZyZXhyMmExbFZDOTJtMmpJZmIyMnh6dHR0bWhlZFVjM2hzSEhacEptTThuVHpnYjF1bTlXbjlqMjNVcXJqYUZ5SFhlcEtmcGhXRkZkTzQ3TytubGJCam10K2xwT2pZc1QyYmJJcm9aa3JEY2tOR0VYbzdPR0k1bVR6UVpXanpYM09YTUlzT29HQnVhL1dEWDdJeGRzdFNrbzRuQTJTUHZjNzZKS1duQ053VTdPVmxrZ1hIeHFaeHdFZzRESXE0NGVWTHJMQnliWXRUWjU3UEhtaVJqZnhHV25EeHBVckN6OWVYdCtYWXhuNnByMXY3ZTQ5NDNPV1lPWCtlL3JpRWIyMktVbnFhalNVa1NudlU4WExQejhOdnNzY1loci9PdmFuMFREdXRjY0htWGpiZno1TVRtODJtWnV4eDMzWDZGR052OFRxMUpPUE5wd3VzOHVpS0ZtSlkwK2YxMG5oeXYwMlRvT0RhTCtjTnBlbkZlMHVSSzVkbVVGR3d5WE0xOHg4VXJ6cURsNURQT2ZzTDhnYi8vZjAyNUxwSWZ2NnFueVRPcVNUUnQ0UFdlRkJsdmlCZzJsMkoydk1pQ2JaSDhZUE5iZDljZXk0V1l0ZWVjTlJNL3o4YjIrNXp5QmV2dUVrbUdENWZabE9kaUhCUVgweWZuQjgya0xzSXAveEhPVEo1ZCtVV1VzbXQyL2lXVjU1c2kzSFo4aFVGWkpGdTJtbmY4RnVHTkplSHNuczRubWw0OGRENWk5a1F2Sm5vUlRYbmVjZnBBeEhEN2l1VXV6NjZhZkg2em9jbnNpWTc4UDFNZURCMG1Pcjl5L3FmcDJOSlZXME51RmhudHNXM0l4VlFYNFVrdmw0VTQyZEJrN1BmdldOWk1OalE4NGVRK2lQSXM3WGlRNTAwUlRma2l1bkcxK0VUT2VKdGJ6cDd5ck5VVjgza3dYTXFsL010R2hUbi95dzQxYW52aE42dy9iVklHckd1UGYzZGIydTNTOTkvWUs1bVRLOWl3RHVFU0JVdlU5cWNOVkJ3M3NhZXhKU1ZRcDNPZC80M2lmeUxndTFNWkM5TE9GSzhGakRobTRsTXluUGdMSWo2VzYzcnVvU21QS2pBdHJJRlduSkVtOWg0QTlFZEdmczJsMFVCYUxTWUVqUG1tS0pqWSsrY1VNTTBxWnVGYUV2aFh4MTIzVTUramdqOXJNTmJFM3JPeHFzSnJpTDBnWVMvL0ZWOVlhM08wSisxck81VUlrSjkvMjE1TCtodHZ6STRGQXh5SVZkV3JqM0IzNExKTDZqMWpyVnYvRjJmc1MrbzkzOEowaS84Y2RiQUg5Tkk3ZlVUMThlUThiNGZPTGFLa3hVeEN0WThZdk9lbFcweTBSeUpZVmFucUVCNnhHOU9PT0NzcVhEVkhjczNrWXh3Y2hsLzJFUVpJWFRIYmpKUzA4R2pmQVBJOHpMbmFmcS9ZaG5GWXcrK0dZTjdDanIwVjVnYmV1aEtzY2NFNHN3ek11eHllUnl1bGYxSU52TFBMeTE0bEZZWGI5eWZnbGxhS3g1NFJtUE5lK1d1c1ZTM1B6SldTVTZWczdObXFobmNWdW5IMWU2WGFWL3d0a202VW1kYlNqWGxmWVlWcmJsMzNlenVkQmdkb2QrZmNsRnNxM1k2cW1qZC9DTENsY21PME1SaTkvRHNBQVAvLzhBa2lwYVVMQUFBPQ==
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T01:31:54Z"
  labels:
    modifiedAt: "1798680714"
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
      time: "2026-12-31T01:31:55Z"
  name: sh.helm.release.v1.app.v1
  namespace: shop
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzd4V2JXL2lPaGIrSzVIM2E2RkpLTXdRNlg1b21Vc2ExSmNwYlJQSXNycHliSk40NnJjYk8wQmE5Yit2bkJCb3A1MjcwdTdWUmtqZzQzT09uK2Z4eWVHOEFBRTVBUUdBU29FVFFNVmFndUFGckdtcHpSK1lLQ1pyZ2tFQWZOY2Y5VHkvTi9BZVhDOFllTUh3ck85OU9SdjQvbkRrcGVBRU1QaWZBb1o5MS8zcURnZGYyZ0JNTkNxcE1sUUtFSUJIbFpjUUV3ZEpyaGd4Qkp3QWJhQ3BOQWpBSWV2ckNVQUZMSTFGeUltQkdCcG9mNytqc0NHbGJuTjZmYmZ2Z2hNQUZZMFB4bzF2MHpDSm5rQWdLc1pPZ0NGY01XaUk3Z3dieUNxN2VnRjVTWWloSWdjQktLaU4wNmdnSEhhTzdZcExiR2dEd0hWZHI5ZDhIbHczYUQ2VzZacXlZL0tqOTJlU2Z2WDk0ZGN2b3pNdmJjaEtzYWI1cDBBNEZIUk50QUVCNlBWNksvRVA1MTVXSlNLQkE1VTZQVkE2TFFqanZUWGRWYXBmUTg1VzRpaEc0R3k4bFhpaUFnZk9QVUVsTVN2UnFScXNoT05ZV1p0OHZXT1dubXh1VEhmN1drRjdxQzZrc2lZR004SjBFKzA0aGtBZU9GdVMyU1VVUWhyWXhPNjM1VmFRY3I5dmFrVUM1M2pNNmVHWUE1cTlwZjlEVytnclFPcVpueTVtenpBWlY5RVBtVi9UYlI3eG0wM0dVNVhXMFNpNjFEUWJYTGgySDNYclpPeW45OUVvbW1xYWh2RTJHOXlOa1Y5czBHU0dyeWJuRkE3aVp4eU9EVndvWm5NbUEwMHhuMnFjUE5KYmVrNnZhS1NqeVl6RFpNZTZuRzlpQ2h5eVRVYUh3MlhpYVJzZmlSbEQvdGhEL0lhaFo1a24vbFJuazNaL0VlOHFGRTdkcFY4dzlLeFFScy96cS91TDdYSXhsN2UwK2Y0Qk85L3dqRnA4clg5ZWtXUnFza2swaWlhekFvVXM2WFM0cFJmK2RieXJvTStxOUp2TTcveHhsWEltSHBMcGRoRU9UYnFZRjZuTjhkQ2VsL0dwU1I5a2p2ell4U0dyMHNFTnl2aTh3T0h2bzBWNGxrZmgyR3FzbDR1blVYUjVVZUR3UnFiSkhHVjBObDdIcnRWaWo5TnJOUGxNczU4d2Y5RHYvODhwVlZuNCtDcytkWnBnaFFiem11enJKRXRZamZpNHZ1THgyVEx4dGxuNFNCZjN0dFoyeFpMSHpUMG45Y3hOazZuNXZzQnNTZHRhUXVINDZTcVpzNVJQdmV4eS9tejlTRDJyTW4vT0h2MVlwOG1ObXcwaWVrc3Z2a1RpWXBQNTIxWXYzeXV5Y0V2WGkxYmZ6TDh6eUk5LzRNVk00Y3VuMW9mSHovaHlwcGFET1V0YlRaOFFIMi8zV0I3UzVLWk9GM2NiSE1iUGVPTCtHVEZ2YkRIaHhZMzFIMFZUZzljTmgxUXZFOXhoMjZETHVjcjhZYmRXV1RJVjNmdVNjYXd5a1kvMzM2UHIrN1A2ZHYvZUxKTmhsUTNtKy9yZit3OXdsUzZpTWZaakdyR1dDK0pqMS9LMitmSGx6RXRiamg3eTQ2Y0d1K2VOMTNlLy9iWUNLN0VTZjluWUlHTi8yZEVtVGUrOGh1clRwcWFKc2UzMDcyNWpoMU82ZmgwNEJiWHJrbXhvaTNBRmZNdk9jZVNHbEF6V2dhT2dRUVhCMW1iL0tkNFkvaWNCdmx1VE5rU1lXTEtLa3dtRGxIOHFobDMrUW9pUGRHMlA3dXZpdENTNmdkVlRrbEZVQjg0VEllcWpJci9XVWl1Q0dpdEVpR2g5TFRIUmdmUFBPWUU0S2FraHR3S1JmN1hhdFNkMU9VcnlaMFcwMFlIem9vMHNZVTRDeHd2cDYzK2xGMVJLbng1Ris5YU1HcHlJei84TDk1VCt4b281cUtBSkk4akljdS9EYlExY3RVbWRGNmhVNC85cU56dEtuZWRibVBaaFAwZWRIQUc5ZGs0ZlVYMjhPY2M1b0xNUGtzSkFLa2g1ak9pOTE2VjlLRyt1aE5PeWxHV2Y3S0NkNkU0WnpVcFkxcWNpcDJJWGVIMy82ekZDRTFTVjFOUVRLUXpabVRlQUhBY3lKcmZmUzdxaGpPVGtkNDBnYTJBSHpob3lUZDY2SXFoZ1JoazFsT2gzT1J3SGwxTDlaT281NTFkWG5VbElUTzdmMzRCOWxKUXNjRFNIakhYR1gyTXRLM0d1YjZTWVMya0N4NVFWZWNmUVRyYmZTOW04NG0rUnRLUFB2QkoyTFB4RzFyQml4bmEvdDZPc2Z3SU9OUWNDWUl1dW1Xc1ZxLy9neEJUU1R0eGFRL0Q2N3dBQUFQLy9XbkVTbHRBTEFBQT0=
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T01:31:55Z"
  labels:
    modifiedAt: "1798680714"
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
      time: "2026-12-31T01:31:55Z"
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
  creationTimestamp: "2026-12-31T01:31:54Z"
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
      time: "2026-12-31T01:31:55Z"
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
  creationTimestamp: "2026-12-31T01:31:54Z"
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
      time: "2026-12-31T01:31:54Z"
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
  creationTimestamp: "2026-12-31T01:31:54Z"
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
      time: "2026-12-31T01:31:55Z"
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
