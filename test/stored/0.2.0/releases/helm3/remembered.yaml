apiVersion: v1
data:
  options.json: eyJ2ZXJzaW9uIjogMSwgIm9wdGlvbnMiOiB7Im1vdmUiOiB7InZhbHVlIjogWyJkZXBvdD1zaG9wIl19LCAia3VzdG9taXplIjogeyJ2YWx1ZSI6IFsiL3JlbWVtYmVyZWQvb3ZlcmxheSJdLCAiZmlsZXMiOiB7Ii9yZW1lbWJlcmVkL292ZXJsYXkiOiBudWxsLCAiL3JlbWVtYmVyZWQvb3ZlcmxheS9rdXN0b21pemF0aW9uLnlhbWwiOiAiY21WemIzVnlZMlZ6T2lCYllXeHNMbmxoYld4ZENuQmhkR05vWlhNNkNpQWdMU0J3WVhSb09pQndZWFJqYUM1NVlXMXNDZz09IiwgIi9yZW1lbWJlcmVkL292ZXJsYXkvcGF0Y2gueWFtbCI6ICJZWEJwVm1WeWMybHZiam9nZGpFS2EybHVaRG9nUTI5dVptbG5UV0Z3Q20xbGRHRmtZWFJoT2dvZ0lHNWhiV1U2SUhObGRIUnBibWR6Q21SaGRHRTZDaUFnYjNabGNteGhlVG9nY0dGMFkyaGxaQW89In19LCAicGF0Y2gtZmlsZSI6IHsidmFsdWUiOiBbIi9yZW1lbWJlcmVkL3BhdGNoLnlhbWwiXSwgImZpbGVzIjogeyIvcmVtZW1iZXJlZC9wYXRjaC55YW1sIjogIllYQnBWbVZ5YzJsdmJqb2dkakVLYTJsdVpEb2dRMjl1Wm1sblRXRndDbTFsZEdGa1lYUmhPZ29nSUc1aGJXVTZJSE5sZEhScGJtZHpDbVJoZEdFNkNpQWdabWxzWlRvZ2NHRjBZMmhsWkFvPSJ9fSwgImltYWdlIjogeyJ2YWx1ZSI6IFsibmdpbng9bmdpbng6MS4yOCJdfSwgInJlZ2lzdHJ5IjogeyJ2YWx1ZSI6IFsibWlycm9yLmV4YW1wbGUiXX0sICJsYWJlbCI6IHsidmFsdWUiOiBbInRlYW09d2ViIl19LCAiYW5ub3RhdGlvbiI6IHsidmFsdWUiOiBbIm93bmVyPXdlYiJdfSwgInBvZC1kZWZhdWx0cyI6IHsidmFsdWUiOiB7Im5vZGVTZWxlY3RvciI6IHsicG9vbCI6ICJzbWFsbCJ9fX0sICJwb2Qtc2VjdXJpdHkiOiB7InZhbHVlIjogInJlc3RyaWN0ZWQifSwgImRyb3AiOiB7InZhbHVlIjogWyJTZWNyZXQvdGVzdC0qIl19LCAicHJvdGVjdCI6IHsidmFsdWUiOiB0cnVlfX0sICJ1c2VkIjogW119
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: app
    meta.helm.sh/release-namespace: shop
    owner: web
  creationTimestamp: "2026-12-29T06:35:38Z"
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
      time: "2026-12-29T06:35:44Z"
  name: app-helm-fixup-options
  namespace: shop
type: helm-fixup/options
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzZ4WGEyK2pPaHIrSzRqOTJndVFTV1pCMmc5TjJoQ1lKbTF1R0h4NnRMS3hHNXpZaHNIT2RUVC9mV1dTZERyVGRyUzc1eUJGaWgrL2wrZDVYOXVZYjdaRWd0cUJqYXJLdnJDWmZDN3Q0SnY5ekdxbC8wMW94Y3M5SlhaZ2U0N1h1WFM5UzgrZk9aMmcxUTVhbmF0UFh1ZXorK2x6dXdQdEM1dWovOUdCVUU1MVk5b01WRjZ6U3JOUzJvRWRTYVVSNTFaZWlzb1kyUmUyMGtpdmxSM1lhbDNSV2xGQ2lmMzl3czRMVkd0RFdGQ05DTkxJL1A5SjBZYlc2aGpWdlhLdUhQdkNSaFZMWHNDTlo4THdNbC9aZ1Z4emZtRnJLaXFPTkZWMjhNZExyQmZ3R25GK3RVZUNHOUpOUGp0THUxVWlrbjN1OFExZWxndXl2UHVDUEw2R3QrVmk3UGxyS0xpY2dmNjJKMXhPd3Y0cVN5ZkZ3NkpjUkdHN3dHRGVpUVlqVGdhVENndHk2SWxKUWNLN1RvL2RMR0FyNWpBMWVONkpCdnB6MUd1RERPeGNtQTdYcitZV3o2bnpKZXAxOXpDRjFabERKQnY3S1FRN25xVWpmczlqVGdRL0lPQ3ZvNEhyUjR0UzMwK2RMNy9qUGc4Yi9FRENaRTM2Y0lNSGlZYnprY29BMXg5cUNSditoczg2QXk3UFc5MGk4eHFjNTZIdjlPUm9DOEd3MFplQjBSS21vOE1NK0N1WURqdFJYMDhoNksrU1ZseVJNSG5FWXNUVGNibUlCakhQUGQvTnhZam5oL0pMMUxzNVltbkM4OWJrOE1DNm4vUFdaSk9Mdm9TemNqR2NrK3A1L0Yvbzg1SmxMaExuNDc1TWVONGFhK3kxRmYwZ1hwWjJ0L25lOTRianFrYWd2WHBnM1R1WWRoVnVjUTFCK3pleENjOWV4c2toRC90THd4Mkd5UmEzeGwveVZwZG5qZGJ1b2VtaDBiYzhhUS9kZ29TamNoYjJHUVM3UnIvaDhjQzZMUWhpMzlTV2hJbk93MTFCd25sVDY2algxVENkRkREc085bnNGS2QzczhDL2lXRnk1Mkd5YkhnMzl0MGw5dHBPQnZnYXB2SGhCMjUremdLTHZqWWFpSmV3by8vNTE2MHdPUFlHQzFKaHVlZ01wNS8ybzIzNUwvdjdueGYyQnZHMTJXN2Y3RVZOcVdaeVlRZDJRVGt2emQ1VWVVRUZPdS9PWjhhTnFSbVk3Vi9LWjdiNDFaTVpONEVrZTZaSzI0RjllWG41SlA5aFRjdDFuZFBBUWxWMS9YWS9QOGtmNTBKZ2Jkd251V0tTQkZhdlNURkUxWk04bnpIQms3UXNjekFFbHFMYVpGVm5SRlhJcEZCRldSbUlJMHk1YXV3dFMxTWtBbXRMc1JraUtVdU56SGwzbmk2M2t0YW4rWmNzWjFtQlZUQXpydW1HSFJrKzJlNlRiYUJ5UTJ1TzlvRlZJWjBYbEJqTVZPa1Y4SmNLOEdnZ3BhblVTY25YZ3ZZNFl1TGRZcGpoQjRWNEs3ZWdYRnlwNHJxbXFxRjFXWldjNWZ2QVdsRmF2YTNJeDdWVUZjMGJGT1U1VldwWUVxb0M2NDhKUlFUVVROTUhtZE0vajdVN1pqckhxT25YTlZWYUJkWTNwY3NhTFdoZ3VTSDcvbi9WQzFXVnV2NVJ0TnZtUlNpbzFPOVc2aVRwYjF3eEwxVlFsTk5jbC9YSlJwZzFjSDhNYW4xRFZkWFlmemVUWjBsbnk5YzB6Y04vOWJyNFFlajcyZWd0cTdlZHM2d1hkdWJKUzZrUms3Uis3WEg1YzJYT0R4Tk5Xd1NyNjdLK29qdGtMZ1RYbk9FYTFmdHJ1V0J5RjdoWDN1ZlhQb3JtNjVycGZhK1VtdTUwOEhyT3NoRG41ZmF4Wmh2RzZZTGVxUnp4aG41Z1BTT3U2TS9HT2FvUVpweHBSdFV2Y1N5TDFHWDFCalJLYnU3dno3QXNDWjMrM0JIelZHWEpBMHNKeFBrWi9KaDF2WlkzYWxUS1NWbnF3TkwxK2hWSlJYTnpTWHFzeTJiTHYyYWo5eFVOck1sYWFpYm9MWDFHYTY1UFMvdjlqVDZsZVUzZlg2K29xaTdOaHIxOFpydDFkVmsyRjdXLys5QTdFdjZSNXZvbHpRdWJFM0sxVklZNjNjZWVlUkUxbDVwbHVSaE90NHRJK0ZzUzhnMldRMlplYXBGd04wVE1qLzhsTFBBZzRjWVc3T01WVExzYmN1c2VVT2h2SSs3Njk3MGJobHJKZ1lTK1JtblYySmtjemFWckduV2l2bUwzclpoamtPaE1KSHNJeGh2Y2dqd1h1NEpPWTJMOG9lQUtwcWZjek45RDRISU1ZcDZMWkhYditZYXZ5dEtWbVY4VHNGUEc1K09ZZmszU2tZTTl0NktpN3hpZDk1SVhHR3paQTd0aG1lY0NLcUpESWprY2N0aVplYnlYY1o3U3dXaUl4YTdNT1BrRTcwYnJzU2hXRTZlOUFid1lqVmFqYWd6SWNPN0VMWkFVVSt6NDFWZ1NDUHJ4MTJ3K2RFY0pUNGZwNkJZZUhEOWkyOFZ2Tkd4eWM1bndGbXNLK2hyM29rN1VpeUc0aTdlSmNBRUZ3ejBlUUlhRUwyRlk5YWZlM1I0UEVqUUpmVG1mUlcyU1ZCcUg3WG5pd05iWWMzWTRuQXdtUWhzZTVjd2pHK2p3d1FnVUxISG4zblJlUE9Cd0VzMWxsMkV3Nll3OWQ0cU0vUXplb25sZlpzc1J3dUZJMDdEZ1Nlakx6Q0hoc0wvYW8zQ0h4dUNmZmlTUHZUM3gxVTJQVEQ4SGloSFJWd1EwNndPLzBkcnFOaGV0YzgzVFpuM0JDb2ZKNGJnMm9rMHVFZzJCeTJBYWM5anp0MWs2V2FKZXU1MEJWeG1iaVBOc0xMc0FKN0NkSFdKRlJQd1ZlMlNGVnNsOU5vc1ZTYW83N0pISmNNbGRJRnlGK1NTZFNIS0xaMzBGNzBpSVhKN05SZkVJUFY5TzU3bUx3amhOWmpDZTNyVVZ2Q3VtZVJock9LaHVjUktYOEk3MFQvMUZHT3dPZ0U4MjBCc05Kc3N1SElwQ2dWVi84emlOL1dlalE4WWNtc3Y5SUc2L3Q4NHg0UHRjK1B0N2tYektnTHZGNFp5bHFhT2lYcXd5RVBPbTM3L1dUMDU0Qmh6ZlhBRFAreWtEN1RWdW1ZOEN2c0hzSFIvaHQ3Qkk5bzhwNFJtTHlaRmJkd043N2dvQ1dCQ3djL0w5RzcvUGtXaHZZSmpNWGk3SHA5aDU2RzlPYS9HQVFWL2hYdXcvSDNsdnNUZld1WmNzU1JwWFpMQjZjeWFZbXVTdHlSNkJrUVBCbURWY3hHU1BXemZ2blI4ekNFWjdtSTQzSkV3T3BPZDhQV3ZPQjdIQmx1UnRqWnhjSnZ6RXg4MjlaTlhFY2wzL1NiNytWblV2N0plRDFYenpGbVZsZi85UEFBQUEvLyt6KzYxUHF3OEFBQT09
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T06:35:38Z"
  labels:
    modifiedAt: "1798526138"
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
      time: "2026-12-29T06:35:44Z"
  name: sh.helm.release.v1.app.v1
  namespace: shop
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzZ4WGUyK2pPaGIvS29qOXR3OGdrOHdGYWY5bzBvYkFOR256d3VEYnE1V04zZURFTmd4Mm5xUDU3aXVUcE5PWnRyT3IzWXNVS1Q0K2o5LzVuV056K0daTEpLZ2QyS2lxN0F1YnllZlNEcjdaejZ4VytsK0VWcnpjVTJJSHR1ZDRuVXZYdS9UOG1kTUpXdTJnMWJuNjVIVSt1NTgrdHp2UXZyQTUrZzhHbjl5cno0N2JidmwreHpNR2hIS3FHOVZtb2ZLYVZacVYwZzdzZWJXb0VhRldYb3JLS05rWHR0SklyNVVkMkM4aHZsL1llWUZxYmVBS3FoRkJHcG4vUCtXem9iVTYrblN2bkN2SHZyQlJ4WklYNGNZemJuaVpyK3hBcmptL3NEVVZGVWVhS2p2NDg4WFhpL0FhY1g2MVI0SWJ5RTA4TzB1N1ZTS1NmZTd4RFY2V0M3SzgrNEk4dm9hMzVXTHMrV3NvdUp5Qi9yWW5YRTdDL2lwTEo4WERvbHhFWWJ2QVlONkpCaU5PQnBNS0MzTG9pVWxCd3J0T2o5MHNZQ3ZtTURYeXZCTU45T2VvMXdZWjJMa3dIYTVmN1MyZVUrZEwxT3Z1WVFxck00WklOdnBUQ0hZOFMwZjhuc2VjQ0g1QXdGOUhBOWVQRnFXK256cGZmb2Q5SGpieUF3bVROZW5ERFI0a0dzNUhLZ05jZjVoTDJPQTNlTllaY0huZTZoYVoxOGg1SHZwT1Q0NjJFQXliL0RJd1dzSjBkSmdCZndYVFlTZnE2eWtFL1ZYU2lpc1NKbzlZakhnNkxoZlJJT2E1NTd1NUdQSDhVSDZKZWpkSFdacnd2RFU1UExEdTU3dzEyZVNpTCtHc1hBem5wSG9lL3hmNWVja3lGNG56Y1YwbVBHK05OZmJhaW43Z0wwdTcyM3p2ZThOeFZTUFFYajJ3N2gxTXV3cTN1SWFnL1J2ZmhHY3Y2K1NRaC8ybHdRN0RaSXRiNHk5NXE4dXpKdGZ1b2FtaHlXOTV5ajEwQ3hLT3lsbllaeERzbXZ3TmpnZldiVUVRKzRaYkVpWTZEM2NGQ2VjTjExR3ZxMkU2S1dEWWQ3TFp5VS92Wm9GLzQ4UEV6c05rMmVCdTlMdEw3TFdkRFBBMVRPUEREN241T1Fzcyt0cmtRTHlFSGUzUHYyNkZ3YkUyV0pBS3kwVm5PUDIwSDIzTGY5cmYvN3F3TjRpdnpYSDdaaTlxU2pXVEN6dXdDMllPcHNvTEt0RDVhRDR6YnZUTXdwejlVajZ6eGJ0bUFrbjJUSlcyQS92eTh2Skovc09hbHVzNnA0R0ZxdXI2N1dGK2tqOHVoY0RhdUU5eXhTUUpyRjRUWW9pcUozbStZSUluYVZubVZnZ3NSYldKcXM0U1ZTRVRRaFZsWlVRY1ljcFZvMjlabWlJUldGdUt6UkpKV1dwa3Jycnpkcm1WdEQ3dHYwUTVweFZZQlRQcm1tN1lFZUdUN1QzWlJsUnVhTTNSUHJBcXBQT0NFaU16TEwwUy9GOEVQQnFSMGxUcXBPUnJRWHNjTWZFdUdXYjVBUkZ2MHkwb0YxZXF1SzZwYW1CZFZpVm4rVDZ3VnBSV2J4bjVtRXRWMGJ5Um9qeW5TZzFMUWxWZy9UbWhpSUNhYWZvZ2MvclhrYnRqcExPUG1uNWRVNlZWWUgxVHVxelJnZ2FXRzdMdi94TmZxS3JVOVEvU2Jwc1hsS0JTdjh2VUthVy9zV05lV0ZDVTAxeVg5VWxIbUI2NFB6cTF2cUdxYXZTL204MXpTbWZOMXpETnczKzF1dmdCNlB0WjZTMnF0NVd6ckJkMDVzbExxUkdUdEg1dGNma3pNK2VIaWFZc2d0VjFXVi9SSFRLendEVm51RWIxL2xvdW1Od0Y3cFgzeDJzYlJmTjF6ZlMrVjBwTmR6cDR2V2RaaVBOeSsxaXpEZU4wUWU5VWpuZ0RQN0NlRVZmMForVWNWUWd6empTajZoYy9sa1hxc25vak5KbmMzTitmeGJJa2RQcHpSY3hUbFNVUExDVVE1MmZoeDZqcnRieFJvMUpPeWxJSGxxN1hyMEFxbXB2NTZMRXVteVAvR28zZVZ6U3dKbXVwbWFDMzlCbXR1VDYxOXZzSGZVcnptcjdmcjZpcUxzMkJ2WHhtdTNWMVdUWXoydDk5NlIwQi93aHovUkxtQmMxSmNyVlVCanJkeDU1NUN6VVR6YkpjREtmYlJTVDhMUW41QnNzaE0yKzBTTGdiSXViSC94SVdlSkJ3b3d2MjhRcW0zUTI1ZFE4bzlMY1JkLzM3M2cxRHJlUkFRbCtqdEdyMFRJeG00cHBHbmFpdjJIMHI1aGdrT2hQSkhvTHhCcmNnejhXdW9OT1lHSHNvdUlMcEtUYno5eEM0SElPWTV5SlozWHUrd2F1eWRHWDIxd1RzbExINTJLZGZrM1RrWU0rdHFPZzdKczk3eVFzTXR1eUIzYkRNY3dFVjBTR1JIQTQ1N013ODNzczRUK2xnTk1SaVYyYWNmSUozby9WWUZLdUowOTRBWG94R3ExRTFCbVE0ZCtJV1NJb3BkdnhxTEFrRS9maHJOaCs2bzRTbnczUjBDdytPSDdIdDRqYzViSEl6U1hpTE5RVjlqWHRSSityRkVOekYyMFM0Z0lMaEhnOGdROEtYTUt6NlUrOXVqd2NKbW9TK25NK2lOa2txamNQMlBIRmdhK3c1T3h4T0JoT2hEWTV5NXBFTmRQaGdCQXFXdUhOdk9pOGVjRGlKNXJMTE1KaDB4cDQ3UlVaL0JtL1J2Qyt6NVFqaGNLUnBXUEFrOUdYbWtIRFlYKzFSdUVOajhJY2Z5V050VDNoMVV5TlR6NEZpUlBRVkFVMS80RGU1dHJyTmxIWG1QRzM2QzFZNFRBN0gzb2cydVVnMEJDNkRhY3hoejk5bTZXU0pldTEyQmx4bGRDTE9zN0hzQXB6QWRuYUlGUkh4Vit5UkZWb2w5OWtzVmlTcDdyQkhKc01sZDRGd0ZlYVRkQ0xKTFo3MUZid2pJWEo1TmhmRkkvUjhPWjNuTGdyak5KbkJlSHJYVnZDdW1PWmhyT0dndXNWSlhNSTcwai9WRjJHd093QSsyVUJ2Tkpnc3UzQW9DZ1ZXL2Mzak5QYWZtenk0emdCNXQ4ZFBFNXIvZWxKNzZNV2tzWk14aCthTFlCQzMzN1VGZko4TGYzOHZrazhaY0xjNG5MTTBkVlRVaTFVR1l0NzB5YSs4eXduUGdPT2JxZkY4RGpQUVh1T1crWkxnRzh6ZXNSRitDNHRrLzVnU25yRXp0dTRHOXR3VkJMQWdZT2ZrK3pkMm55UFIzc0F3bWIxTTFDZmZlZWh2VGoxOHdLQ3ZjQy8ybjQrNHQ5Z2I2OXhMbGlTTkt6Sll2YmxMRENkNWE3SkhZT1JBTUdaSGZpZDczTHA1Nzk2WlFURGF3M1M4SVdGeUlEM242em5uZkJBYjJaSzg1Y2pKWmNKUGVOemNTMWFOTDlmMW4rVHJEMXp2d242NWtPM0FOamV5L2YzZkFRQUEvLzg5ZHJEbDNnOEFBQT09
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T06:35:43Z"
  labels:
    modifiedAt: "1798526138"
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
      time: "2026-12-29T06:35:44Z"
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
  creationTimestamp: "2026-12-29T06:35:38Z"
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
      time: "2026-12-29T06:35:43Z"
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
  creationTimestamp: "2026-12-29T06:35:38Z"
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
      time: "2026-12-29T06:35:38Z"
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
  creationTimestamp: "2026-12-29T06:35:38Z"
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
      time: "2026-12-29T06:35:44Z"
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
