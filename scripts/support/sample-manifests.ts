// Made-up chart output with the shape of a real one, for the snapshot's warm-up and for benchmarks.

export function sampleApp(name: string): string {
  return `---
# Source: sample/templates/deployment.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
  labels: {app: ${name}, tier: "web"}
  annotations:
    sample.example/note: |
      Two lines
      of text.
    sample.example/rule: 'it''s quoted'
    sample.example/json: "{\\"a\\": 1}"
spec:
  selector:
    matchLabels:
      app: ${name}
  template:
    metadata:
      labels:
        app: ${name}
      annotations: {}
    spec:
      containers:
        - name: main # the only one
          image: "registry.example/${name}:1.0"
          args: ["--namespace=team-a", '--peer=${name}.team-a.svc']
          env:
            - name: LOCK_NAMESPACE
              value: team-a
---
# Source: sample/templates/rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: ${name}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: view
subjects:
- kind: ServiceAccount
  name: ${name}
  namespace: team-a
---
# Source: sample/templates/webhook.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: ${name}
webhooks:
  - name: ${name}.sample.example
    admissionReviewVersions: [v1]
    clientConfig:
      service: {name: ${name}, namespace: team-a}
    rules:
      - {apiGroups: [sample.example], apiVersions: [v1], operations: [CREATE], resources: [widgets]}
---
# Source: sample/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  name: ${name}
spec:
  selector:
    app: ${name}
---
# Source: sample/templates/monitor.yaml
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: ${name}
  namespace: "team-a"
spec:
  endpoints: []
`;
}

export function sampleCrd(plural: string, properties: number): string {
  const property = (index: number): string => `              field${index}:
                description: |-
                  What field ${index} is for, at the length that generated descriptions have:
                  a sentence or two that no fix ever needs to read.
                properties:
                  name:
                    description: A plain description, which is folded over a second
                      line by the generator.
                    type: string
                required:
                - name
                type: object
`;
  return `---
# Source: sample/templates/crds.yaml
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ${plural}.sample.example
spec:
  group: sample.example
  scope: Namespaced
  names:
    kind: K${plural}
    plural: ${plural}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
${Array.from({ length: properties }, (_, index) => property(index)).join('')}`;
}

export function sampleObjects(amount: number): string {
  const object = (index: number): string =>
    `---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: item-${index}\ndata:\n  key: value\n`;
  return Array.from({ length: amount }, (_, index) => object(index)).join('');
}
