apiVersion: v1
data:
  options.json: eyJ2ZXJzaW9uIjogMSwgIm9wdGlvbnMiOiB7Im1vdmUiOiB7InZhbHVlIjogWyJkZXBvdD1zaG9wIl19LCAia3VzdG9taXplIjogeyJ2YWx1ZSI6IFsiL3JlbWVtYmVyZWQvb3ZlcmxheSJdLCAiZmlsZXMiOiB7Ii9yZW1lbWJlcmVkL292ZXJsYXkiOiBudWxsLCAiL3JlbWVtYmVyZWQvb3ZlcmxheS9rdXN0b21pemF0aW9uLnlhbWwiOiAiY21WemIzVnlZMlZ6T2lCYllXeHNMbmxoYld4ZENuQmhkR05vWlhNNkNpQWdMU0J3WVhSb09pQndZWFJqYUM1NVlXMXNDZz09IiwgIi9yZW1lbWJlcmVkL292ZXJsYXkvcGF0Y2gueWFtbCI6ICJZWEJwVm1WeWMybHZiam9nZGpFS2EybHVaRG9nUTI5dVptbG5UV0Z3Q20xbGRHRmtZWFJoT2dvZ0lHNWhiV1U2SUhObGRIUnBibWR6Q21SaGRHRTZDaUFnYjNabGNteGhlVG9nY0dGMFkyaGxaQW89In19LCAicGF0Y2gtZmlsZSI6IHsidmFsdWUiOiBbIi9yZW1lbWJlcmVkL3BhdGNoLnlhbWwiXSwgImZpbGVzIjogeyIvcmVtZW1iZXJlZC9wYXRjaC55YW1sIjogIllYQnBWbVZ5YzJsdmJqb2dkakVLYTJsdVpEb2dRMjl1Wm1sblRXRndDbTFsZEdGa1lYUmhPZ29nSUc1aGJXVTZJSE5sZEhScGJtZHpDbVJoZEdFNkNpQWdabWxzWlRvZ2NHRjBZMmhsWkFvPSJ9fSwgImltYWdlIjogeyJ2YWx1ZSI6IFsibmdpbng9bmdpbng6MS4yOCJdfSwgInJlZ2lzdHJ5IjogeyJ2YWx1ZSI6IFsibWlycm9yLmV4YW1wbGUiXX0sICJsYWJlbCI6IHsidmFsdWUiOiBbInRlYW09d2ViIl19LCAiYW5ub3RhdGlvbiI6IHsidmFsdWUiOiBbIm93bmVyPXdlYiJdfSwgInBvZC1kZWZhdWx0cyI6IHsidmFsdWUiOiB7Im5vZGVTZWxlY3RvciI6IHsicG9vbCI6ICJzbWFsbCJ9fX0sICJwb2Qtc2VjdXJpdHkiOiB7InZhbHVlIjogInJlc3RyaWN0ZWQifSwgImRyb3AiOiB7InZhbHVlIjogWyJTZWNyZXQvdGVzdC0qIl19LCAicHJvdGVjdCI6IHsidmFsdWUiOiB0cnVlfX0sICJ1c2VkIjogW119
kind: Secret
metadata:
  annotations:
    meta.helm.sh/release-name: app
    meta.helm.sh/release-namespace: shop
    owner: web
  creationTimestamp: "2026-12-29T06:36:00Z"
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
      time: "2026-12-29T06:36:03Z"
  name: app-helm-fixup-options
  namespace: shop
type: helm-fixup/options
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzZ4WGEyK2pPcmYrS3hIbmE5TUNhZG9OMHZuUXBBMkJhZExtaHNHN1cxczJkb01UMnpEWXVaRFIvUGNqazZidHRETnozc3RHaVlTWDExcCsxc1dQOFRkTElrRXQzMEpsYVoxWlRENFhsdi9OZW1hVjBuOFRXdktpcHNUeUxkZDJyOXFPMjNhOXVYM2xkN3ArMXp2dmVsZWUyNzN1ZU5BNnN6ajZOdzBJVlZuRlNzMEthZmxXS0pWR25MZXlRcFNjYW1xZFdVb2p2VkdXYjZsTlNTdEZDU1hXOXpNcnkxR2xEVVpCTlNKSUkvUCtReEJiV3FtalYrZmNQcmV0TXd1VkxINFZibDNqaGhmWjJ2TGxodk16UzFOUmNxU3BzdncvWDMyOUNpOFE1K2MxRXR5QWJ0YXowcVJYeGlLdU01ZHY4YXBZa3RYZEYrVHlEYnd0bGhQWDIwREI1UndNZG4zaGNCSU0xbWt5elIrV3hUSU11amtHaTZ0d09PWmtPQzJ4SUllK21PWWt1THZxczVzbDdFUWNKa2FlWFlWRGZSMzJ1eUFGZXdjbW84Mjd1ZVZ6WW44Sis3MGFKckE4WVFobG96K0RZTS9UWk16dmVjU0o0QWNFdkUwNGRMeHdXZWo3bWYzbGQ5Z1hRU00va0NEZWtBSGM0bUdzNFdLc1VzRDFMMk1KR3Z3R3p5WUZEczg2dlR4MUd6blBBcy91eS9FT2dsRVRYd3JHSzVpTUQzUGdyV0V5dWdvSGVnYkJZQjEzb3BJRThTTVdZNTVNaW1VNGpIam1lazRteGp3N0ZGL0MvczFSbHNRODYwd1BENngzblhXbTIwd01KSndYeTlHQ2xNK1RmeUUrTjE1bElyWi9YWmNwenpvVGpkMnVvci93bHlhOVhWWjc3bWhTVmdoMDF3K3Nkd2VUbnNJZHJpSG8vc1kzNGVuck9ENWt3V0Jsc01NZzN1SE81RXZXNmZHMGliVjNhR3BvNGx1OXhCNDRPUW5HeFR3WU1BajJUZndHeHdQcmRTQ0lQSk5iRXNRNkMvWTVDUlpOcnNOK1Q4Tmttc05nWUtmekZ6LzlteVgralEremRoYkVxd1ozbzk5YlliZHJwNEJ2WUJJZDN1VG1ieSt4R0dnVEEzRmpkclEvL1hzbEJzZmFZRUZLTEpkWG85bGxQZDRWLzJ1ZFdhSWdtaldiN0FOTE9MNzl4N25uWGJ1WHJ1MWVRdXY3WDJmV0Z2R04yWm5mckdWRnFXWnlhZmxXVGprdnpEWldXVTRGT20zazQrak52VzNiVHJ2NXpXM2JiMzZHZXA0Wk54NlBOdjhQbUQ4dUw2K3V1OWV3b1o1Q1ByUGxSeWpNVEFrazJUTlYydkt0ZHJ2OUpQK25OU3MyVlViOTFwSktXaUZOU1J2WDdiSlF1cUtTMEtyZGFUamxTYjV4azkvYU9rOXl6U1R4V3pPYVZWUS95UlBKK1UreTFUTE01TGRRV2JaenlrWDdtZTAzWmJ0b0tGU2Q1bFdKektvcUwwb2o0Z2hUcmhyclZrdFRKUHpXam1JelJGSVdHalcyTDlQRlR0THFaVjdYSmZWYmI4dGN2Qzd6aXVaRmNyNVNCanF0STllMFNFTTNxMkk1bXUyV29mQjJKT0JiTEVmTXRGc29uQzBSaStPN2hEa2V4dHpvZ2pwYXc2UzNKYmZPQVFYZUx1U09kOSsvWWFnVEgwamdhWlNValo1Wm82SERXWGdWRGhTNzcwUWNnMWluSXE0aG1HeHhCL0pNN0hNNmk0aXhoNElybUx5c3pid2FBb2RqRVBGTXhPdDcxek40Vlpxc3pmeUdnTDB5TnIvMjZWVWtHZHZZZFVvcUJyYUo4MTd5SElNZGUyQTNMSFVkUUVWNGlDV0hJdzZ2NWk3dnA1d25kRGdlWWJFdlVrNHU0ZDE0TXhINWVtcDN0NERuNC9GNlhFNEFHUzNzcUFQaWZJWnRyNXhJQXNFZytwb3VSczQ0NXNrb0dkL0NnKzJGYkxmOFRRemJ6R3h6ZDdtaFlLQnhQN3dLK3hFRWQ5RXVGZzZnWUZUaklXUkllQklHNVdEbTN0VjRHS05wNE1uRlBPeVN1TlE0NkM1aUczWW1ycjNId1hRNEZkcmdLT1l1MlVLYkQ4Y2daN0d6Y0dlTC9BRUgwM0FoZXd5RDZkWEVkV2JJNk0vaExWb01aTG9hSXh5TU5RMXlIZ2VlVEcwU2pBYnJHZ1Y3TkFGL2VLRTgxdllGcjI1cVpPbzVWSXlJZ1NLZzZRLzhLZFpPcjZIQVU4NlRwcjlnaVlQNGNPeU5jSnVKV0VQZ01KaEVIUGE5WFpwTVY2amY3YWJBVVVZbjVEeWR5QjdBTWV5bWgwZ1JFWDNGTGxtamRYeWZ6aU5GNHZJT3UyUTZXbkVIQ0VkaFBrMm1rdHppK1VEQk94SWdoNmNMa1Q5QzE1T3pSZWFnSUVyaU9ZeG1kMTBGNy9KWkZrUWFEc3RiSEVjRnZDT0RsL29pRFBZSHdLZGI2STZIMDFVUGprU3V3SHF3Zlp4RjNyT0pRMFljbW1OM0dIVi8xdWNZOERvVFhuMHY0c3NVT0RzY0xGaVMyQ3JzUnlvRkVXL3EvVEYvY3NwVFlIdUdtay83S1FYZERlNlk0NXB2TWZ1SmpmQTZXTVQxWTBKNHlpSnl4TmJid3I2emhnRG1CT3p0clA1a2R4Mks3aFlHOGZ6MTJIcnhuUVhlOXFVWER4Z01GTzVIM3ZNUjl3NjdFNTI1OFlva1VVbUc2MCtjWUhLU2RhWTFBbU1iZ2dscnNJaHBqVHMzUCtPUE9RVGpHaWFUTFFuaUErbmJYMDh4WjhQSXlGYmtjNDdzVE1iOEJZK1R1Zkc2OGVVNDNwTjhraDlZSEpYbHhlY3Z3bCt4ZDc4NUtFYW8vQ21CSzZyTjJmRlBVL2JyS3FmRHlXL2x6SXdydW1WSGhFK1c4MlExM0wybEZVZTEzeXFSem5KS2pNeWNpdThFLzFVQ0hvMUlhU3AxWFBDTm9IMk9tUGhwTXN6d0gwaUVPYW5PVlg1UlVkVUFicGNGWjFudHQ5YVVscDl6cFVxYU5aWW95NmhTbzRKUTViZituRkpFUU1VMGZaQVovZXVZdTZPLzB6b1YvYnFoU2l1LzlVM3Bva0pMNnJlY2dIMy9qL0tGeWxKZHZDWHR0cms5Q1NwL2Z1Ni94UDRQZHN4ckZoVGxOTk5GOWFJalRBL2NINTIydnFHeWJQUy9tOGxUU0NmTjl6RE53ejlhbmIwQituNVMrb3pxSXpJemZrVm5ucXlRR2pGSnF6ZUw5bzk1T1Q1TU5DVVJyS3FLNnB6dWtibE9YbkNHSzFUVkYzTEo1TjUzenQzck53dEZzMDNGZE4wdnBLWjcvUTVRcTRVNEwzYVBGZHN5VHBmMFRtV0lON0Q5MWpQaWlyNVh6VkNKTU9OTU02cCs4TkZxa2Fvb1A0amFyWnY3KzVOSUZvVE9mcXlBZWNxaTRINUxDY1Q1U2ZocnJOVkczcWh4SWFkRm9mMldyamIwaHdqTnRmcXhLcG90L2g3SjhUTnZ1cEhtRS9pV1BxTU4xNGI5M3QraW5UUHJ0ZWZNYlR3dnl1WktYZkw2YjBGMVhwanJ2bExJK3Y1L0FRQUEvLzl5SnZjY1RSQUFBQT09
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T06:36:00Z"
  labels:
    modifiedAt: "1798526160"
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
      time: "2026-12-29T06:36:03Z"
  name: sh.helm.release.v1.app.v1
  namespace: shop
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzZ4WGJXK2p1cGYvS29oOTI3UkFtblJBMmhkTjJoQ1lKbTJlTVBqMjZzcGdOeml4RFlPZEJ6S2E3NzR5U2RyT3RETzcydjlGaVlTUHp6bituUWYvakwrYkFuRmllaVlxUy9QQ3BPS2xNTDN2NWd1dHBQb0hrNUlWTmNHbVp6cVcwMjNaVHN0eDUxYlhhM2U4am52WmNidXUwN2xwdTlDOE1CbjZvMEhYczV4TCs0dDkwNzc1NHJTMUFTWXlxMmlwYUNGTXoxeVV5d3BoWW1RRkx4bFJ4THd3cFVKcUkwM1BmUFg2NDhMTWNsUXBqWkFUaFRCU1NMLy9GTUtXVlBMbzA3NjBMaTN6d2tRbGpWNkZXMGU3WVVXMk5qMnhZZXpDVklTWERDa2lUZSt2VjErdndpdkUyR1dOT05PUW0vWE1KTzZWRVkvcXpHSGJkRlVzOGVyK0szTFlCdDRWeTRuamJpQm5ZZzRHdXo2M0dmWUg2eVNlNW8vTFlobjRuVHdGaTI0d0hETThuSllweDRjK24rYll2Ky8yNmUwU3RrTUdZeTNQdXNGUTNRVDlEa2pBM29ieGFQTnVidmtTVzErRGZxK0dNU3pQR0FMUjZNOGcyTE1rSHJNSEZqTE0yUUVCZHhNTWJUZFlGdXBoWm4zOUUvYUYzOGdQMkk4MmVBQzM2VEJTY0RHV0NXRHF0N0g0RFg2Tlo1TUFtMlh0WHA0NGpaeGx2bXYxeFhnSHdhaUpMd0hqRll6SGh6bHcxekFlZFlPQm1rRXdXRWZ0c01SKzlKVHlNWXNueFRJWWhpeHpYRHZqWTVZZGlxOUIvL1lvaXlPV3RhZUhSOXE3eWRyVGJjWUhBczZMNVdpQnk1ZkoveUUrSjFwbFBMSitYNWNweTlvVGxUb2RTWDdqTDRsN3U2eDJuZEdrckJEb3JCOXA3eDdHUFptMm1ZS2c4d2ZmbUNXdjQraVErWU9WeGc3OWFKZTJKMSt6ZG84bFRheTlRMU5ESGQvcUZMdHY1OWdmRjNOL1FDSFlOL0ZySEkrMDE0WWdkSFZ1c1IrcHpOL24yRjgwdVE3NlBRWGphUTc5Z1pYTVQzNzZ0OHYwRHo3MDJwa2ZyUnJjalg1dmxUb2RLd0ZzQStQdzhDYlhmMnVaOG9IU01XQW5va2Y3ODc5WHB1QlltNVRqTWhYTDdtaDJYWTkzeFgrYkZ5WXZzS0xOSnZ1RkkyelArbkxwdWpmT3RXTTUxOUQ4OGZlRnVVVnNvM2ZtZDNOWkVhS29XSnFlbVZPOWgyV1dFNDdPdS9nNGV2TnRXWmJkYW41enkvS2FuMmFkRjhxMHU2UE4vNExreS9WMTk2WnpBeHZlS2NRTFhYNktneU5CWDRoVXBtZTJXcTFuOFYvR3JOaFVHZkdNSlJHa1FvcmdWbHEzeWtLcWlnaE1xbGE3SVpSbjhVWk1uckcxbjhXYUN1d1pNNUpWUkQyTE04TjV6OEl3TkMxNUJpckxWazRZYjczUS9hWnNGUTE3eXZPOExKRmVWZVpGcVVVTXBZVEp4dG93RkVIY00zWWsxVU1rUktGUVkzdWFMbmFDVktkNVZaZkVNOTZXdVhwZDVoWE5TWEs1a2hvNnFVTkg5MGZETmF0aU9acnRsZ0YzZDlobjIxU01xTzYxZ050YnpCZkhkd0h6ZEJneHJRdnFjQTNqM2hiZjJRZmt1N3VBMmU1RC81YWlkblRBdnF0UVhEWjZlbzJHQzJkQk54aEkrdEFPV1FvaWxmQ29obUN5VGR1UVpYeWZrMW1JdFQza1RNTDR0RFoxYXdoc2xvS1FaVHhhUHppdXhpdVRlSzNuTnhqc3BiYjV2VSszd3ZIWVNoMjdKSHhnNlRnZkJNdFRzS09QOUpZbWpnMElEdzZSWUhERVlIZnVzSDdDV0V5RzQxSEs5MFhDOERXOEgyOG1QRjlQcmM0V3NIdzhYby9MQ2NDamhSVzJRWlRQVXNzdEp3SkRNQWkvSll1UlBZNVlQSXJIZC9CZ3VRSGRMZjhRd3piVGU5eFpiZ2dZcUxRZmRJTitDTUY5dUl1NERRZ1kxZWtRVXNSZEFmMXlNSFB1NjNRWW9hbnZpc1U4Nk9Db1ZLbmZXVVFXYkU4Y2E1LzYwK0dVSzQyam1EdDRDeTAySElPY1J2YkNtUzN5eDlTZkJndlJveW1ZZGllT1BVTmFmdzd2MEdJZ2t0VVlwZjVZRVQ5bmtlK0t4TUwrYUxDdWtiOUhFL0RGRGNTeHRpZThxcW1ScnVkUVVzd0hFb09tUDlJUHNiWjdEZitkY3g0My9RWEwxSThPeDk0SXRobVBGQVEyaFhISVlOL2RKZkYwaGZxZFRnSnNxWFVDeHBLSjZJRTBncDNrRUVyTXcyK3BnOWRvSFQwazgxRGlxTHhQSFR3ZHJaZ051QzFUTm8ybkF0K2w4NEdFOTloSE5rc1dQSCtDaml0bWk4eEdmaGhIY3hqTzdqc1MzdWV6ekE4VkhKWjNhUlFXOEI0UFR2VkZLZGdmQUp0dW9UTWVUbGM5T09LNUJPdkI5bWtXdWk5TkhFd2xBSC9hNHlmdWROOXo2R00veEkyZENCblVaL1V3N0h4cUMxaWRjYmQrNE5GMUF1eGQ2aTlvSEZzeTZJY3lBU0ZyK3VUWHZJc3BTNERsYWo0Lzc4TUVkRFpwVzUveGJKdlNUMnk0MjA1NVZEL0ZtQ1gwaksyM2hYMTdEUUhNTWRoYldmM0I3aWJnblMzMG8vbnJXWGZ5bmZudTl0VERoeFFNWk5vUDNaY2o3bDNxVEZUbVJDc2NoeVVlcmo5d2ljNUoxcDdXQ0l3dENDYjBtTjlwbmJadlArT2RPUVRqR3NhVExmYWpBKzViMzg0eFo4TlF5MWI0WTQ2c1RFVHNoTWZPbkdqZCtMSnQ5MWs4aTEvWUg1WGwxY2ZQeU4reGZyODVZRWFvL0pUNEpWSDZ6UG0zcWY1MWxmT2g1aGs1MWVPS2JPa1I0YlBwUEpzTjUyOUp4VkR0R1NWU1dVNndsdW5UOUozZ1AwckFreFpKUllTS0NyYmhwTThRNVo4bVF3Ly9oVVRvRSs1UzVsY1ZrUTNnVmxrd210V2VzU2FrL0pncldaS3NzVVJaUnFRY0ZaaEl6L2hyU2hBR0ZWWGtVV1RrNzJQdWp2N082MVRrMjRaSUpUM2p1MVJGaFpiRU0yeWYvdmgvNVF1VnBieDZTOXBkY3pYaVJIeit2WENLL1Yvc21OY3NTTUpJcG9ycXBNTjFEendjblJyZlVWazIrai8wNURta3MrWjdtUHBodjFwZHZBSDZjVmI2aU9wWFpIcjhpazQvV1NFVW9vSlVieGF0bi9OeWZDaHZTc0pwVlJYVkpka2pmUU85WWpTdFVGVmZpU1VWZTgrK2RMNjhXVWlTYlNxcTZuNGhGTm1yZDRBTUF6Rlc3SjRxdXFXTUxNbTl6QkJyWUh2R0MyS1N2RmZOVUlsU3lxaWlSUDdrd3pCd1ZaUy9pRnJHN2NQRFdTUUtUR1kvVjBBL1pWRXd6NUFjTVhZVy9oNXJ0UkczY2x5SWFWRW96MURWaHZ3VW9iNkpQMVZGczhYZkl6bCtIazQzUW44NjM1RVh0R0ZLczkvN3E3ZHpZYjcybk9tWnV1bWFlM2pKNm44NFVYbUJ0VlFpODhmL0JBQUEvLysvbzJrZ2dCQUFBQT09
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T06:36:03Z"
  labels:
    modifiedAt: "1798526160"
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
      time: "2026-12-29T06:36:03Z"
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
  creationTimestamp: "2026-12-29T06:36:00Z"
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
      time: "2026-12-29T06:36:03Z"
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
  creationTimestamp: "2026-12-29T06:36:00Z"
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
      time: "2026-12-29T06:36:00Z"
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
  creationTimestamp: "2026-12-29T06:36:00Z"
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
      time: "2026-12-29T06:36:03Z"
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
