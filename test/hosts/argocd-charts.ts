// Templates with what keeps a native Application OutOfSync, or makes it lose something.
import { claim, deployment, object } from '../support/objects.ts';

export const HOOK_CLAIM = claim({ name: 'files', annotations: { 'helm.sh/hook': 'pre-install' } });

export const EVERY_KIND = `${HOOK_CLAIM}---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: routes.{{ .Release.Name }}.example
  labels: {}
  annotations: {}
spec:
  group: {{ .Release.Name }}.example
  scope: Namespaced
  names: {kind: Route, plural: routes, shortNames: []}
  preserveUnknownFields: false
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns: [{name: Age, type: date, jsonPath: .metadata.creationTimestamp, priority: 0}]
      schema:
        openAPIV3Schema:
          type: object
          description: ""
          properties:
            backends:
              type: array
              items:
                type: object
                properties: {name: {type: string}, weight: {type: integer, default: 1}}
---
apiVersion: {{ .Release.Name }}.example/v1
kind: Route
metadata: {name: web, labels: {}}
backends: [{name: web}, {name: api, weight: null}]
---
apiVersion: v1
kind: Secret
metadata: {name: unset}
data: {token: null, user: d2Vi}
---
apiVersion: v1
kind: Secret
metadata:
  name: of-hook
  annotations: {helm.sh/hook: pre-install}
stringData: {key: {{ randAlphaNum 24 | quote }} }
---
apiVersion: v1
kind: Service
metadata: {name: db}
spec:
  type: NodePort
  clusterIP: ""
  ports: [{port: 80, nodePort: null}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  serviceName: db
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      volumes: [{name: files, persistentVolumeClaim: {claimName: files}}]
      containers:
        - name: db
          image: db
          env: [{name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: seed}
spec:
  ttlSecondsAfterFinished: 0
  template:
    spec: {restartPolicy: Never, containers: [{name: seed, image: seed}]}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: runner}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: check
  annotations: {helm.sh/hook: pre-upgrade}
spec:
  template:
    spec: {restartPolicy: Never, serviceAccountName: runner, containers: [{name: check, image: check}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: test-{{ randAlphaNum 5 | lower }}
  annotations: {helm.sh/hook: test}
spec: {restartPolicy: Never, containers: [{name: test, image: test}]}
`;

/** The webhook has no rule, so the server never calls it. */
export const GENERATED_CERTIFICATE = `{{- $ca := genCA "web" 365 }}
{{- $certificate := genSignedCert "web" nil (list (printf "web.%s.svc" .Release.Namespace)) 365 $ca }}
apiVersion: v1
kind: Secret
metadata: {name: tls}
type: kubernetes.io/tls
data:
  tls.crt: {{ b64enc $certificate.Cert }}
  tls.key: {{ b64enc $certificate.Key }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: {{ .Release.Name }} }
webhooks:
  - name: web.shop.example
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      caBundle: {{ b64enc $ca.Cert }}
      service: {name: web, namespace: {{ .Release.Namespace }} }
`;

/** With no metrics, the autoscaler leaves every count within its bounds as it is. */
export const autoscaled = (name: string) => [
  deployment(name).replaceAll('app: web', `app: ${name}`).replace('\nspec:\n', '\nspec:\n  replicas: 3\n'),
  object('autoscaling/v2', 'HorizontalPodAutoscaler', name, {
    spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name }, maxReplicas: 9 },
  }),
];
