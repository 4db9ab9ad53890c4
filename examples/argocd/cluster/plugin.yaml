# In place of ../plugin.yaml, for a sidecar that reads the live objects.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: helm-fixup
spec:
  generate:
    command: [helm-fixup, argocd, --in-cluster, --kubeconfig=/var/run/helm-fixup/kubeconfig]
  # With no "discover", only an Application that names the plugin gets it.
  parameters:
    static:
      - name: release-name
        title: Release name (default is the Application's name)
      - name: values-files
        title: Values files in the repository
        collectionType: array
      - name: values
        title: Values as YAML
      - name: set
        title: Single values, as for helm --set
        collectionType: map
      - name: set-string
        title: Single values that stay strings
        collectionType: map
      - name: set-file
        title: Single values from files in the repository
        collectionType: map
      - name: ignore-missing-values-files
        title: Go on without a values file that is missing (true or false)
      - name: skip-crds
        title: Leave out the chart's crds folder (true or false)
      - name: skip-tests
        title: Leave out the chart's tests (true or false)
      - name: skip-schema-validation
        title: Do not check the values against the chart's schema (true or false)
      - name: cluster
        title: The destination's context (default is Argo CD's own cluster)
      - name: args
        title: Options for helm-fixup
        collectionType: array
