import type { ScopeTable } from './scope-table.ts';

/** Widely used custom kinds, for charts that use one without shipping its CRD. */
export const KNOWN_CRDS: ScopeTable = {
  'acme.cert-manager.io': { Namespaced: 'Challenge Order' },
  'apiextensions.crossplane.io': { Cluster: 'CompositeResourceDefinition Composition EnvironmentConfig' },
  'argocd-image-updater.argoproj.io': { Namespaced: 'ImageUpdater' },
  'argoproj.io': {
    Namespaced:
      'AnalysisRun AnalysisTemplate AppProject Application ApplicationSet CronWorkflow EventBus EventSource Experiment Rollout Sensor Workflow WorkflowEventBinding WorkflowTemplate',
    Cluster: 'ClusterAnalysisTemplate ClusterWorkflowTemplate',
  },
  'ark.heptio.com': {
    Namespaced:
      'Backup BackupStorageLocation DeleteBackupRequest DownloadRequest PodVolumeBackup PodVolumeRestore ResticRepository Restore Schedule VolumeSnapshotLocation',
  },
  'autoscaling.k8s.io': { Namespaced: 'VerticalPodAutoscaler VerticalPodAutoscalerCheckpoint' },
  'azmon.container.insights': { Namespaced: 'HealthState' },
  'barmancloud.cnpg.io': { Namespaced: 'ObjectStore' },
  'bitnami.com': { Namespaced: 'SealedSecret' },
  'cassandra.datastax.com': { Namespaced: 'CassandraDatacenter' },
  'ceph.rook.io': {
    Namespaced:
      'CephBlockPool CephBlockPoolRadosNamespace CephBucketNotification CephBucketTopic CephCOSIDriver CephClient CephCluster CephFilesystem CephFilesystemMirror CephFilesystemSubVolumeGroup CephNFS CephNVMeOFGateway CephObjectRealm CephObjectStore CephObjectStoreAccount CephObjectStoreUser CephObjectZone CephObjectZoneGroup CephRBDMirror',
  },
  'cert-manager.io': { Namespaced: 'Certificate CertificateRequest Issuer', Cluster: 'ClusterIssuer' },
  'certmanager.k8s.io': {
    Namespaced: 'Certificate CertificateRequest Challenge Issuer Order',
    Cluster: 'ClusterIssuer',
  },
  'cilium.io': {
    Namespaced: 'CiliumEnvoyConfig CiliumLocalRedirectPolicy CiliumNetworkPolicy CiliumNodeConfig',
    Cluster:
      'CiliumBGPAdvertisement CiliumBGPClusterConfig CiliumBGPPeerConfig CiliumBGPPeeringPolicy CiliumCIDRGroup CiliumClusterwideEnvoyConfig CiliumClusterwideNetworkPolicy CiliumEgressGatewayPolicy CiliumL2AnnouncementPolicy CiliumLoadBalancerIPPool',
  },
  'cloud.google.com': { Namespaced: 'BackendConfig' },
  'cluster.x-k8s.io': {
    Namespaced: 'Cluster ClusterClass Machine MachineDeployment MachineHealthCheck MachinePool MachineSet',
  },
  'comcast.github.io': { Namespaced: 'KuberhealthyState' },
  'config.gatekeeper.sh': { Namespaced: 'Config' },
  'config.istio.io': {
    Namespaced:
      'DestinationPolicy EgressRule RouteRule attributemanifest checknothing denier listchecker listentry logentry memquota metric noop prometheus quota reportnothing rule stackdriver statsd stdio svcctrl',
  },
  'config.k8ssandra.io': { Namespaced: 'ClientConfig' },
  'configuration.konghq.com': {
    Namespaced:
      'KongConsumer KongConsumerGroup KongCredential KongIngress KongPlugin KongUpstreamPolicy TCPIngress UDPIngress',
    Cluster: 'KongClusterPlugin KongVault',
  },
  'connection.gatekeeper.sh': { Namespaced: 'Connection' },
  'contour.heptio.com': { Namespaced: 'IngressRoute' },
  'control.k8ssandra.io': { Namespaced: 'CassandraTask K8ssandraTask' },
  'crd.projectcalico.org': {
    Namespaced: 'NetworkPolicy NetworkSet',
    Cluster: 'BGPConfiguration BGPPeer FelixConfiguration GlobalNetworkPolicy GlobalNetworkSet HostEndpoint IPPool',
  },
  'dapr.io': { Namespaced: 'Component Configuration Resiliency Subscription' },
  'datadoghq.com': { Namespaced: 'ExtendedDaemonSet ExtendedDaemonSetReplicaSet ExtendedDaemonsetSetting' },
  'db.orange.com': { Namespaced: 'CassandraCluster' },
  'elbv2.k8s.aws': { Namespaced: 'TargetGroupBinding', Cluster: 'IngressClassParams' },
  'etcd.database.coreos.com': { Namespaced: 'EtcdCluster' },
  'eventing.keda.sh': { Namespaced: 'CloudEventSource', Cluster: 'ClusterCloudEventSource' },
  'eventing.knative.dev': { Namespaced: 'Broker Trigger' },
  'expansion.gatekeeper.sh': { Cluster: 'ExpansionTemplate' },
  'extensions.istio.io': { Namespaced: 'TrafficExtension WasmPlugin' },
  'external-secrets.io': {
    Namespaced: 'ExternalSecret PushSecret SecretStore',
    Cluster: 'ClusterExternalSecret ClusterPushSecret ClusterSecretStore',
  },
  'externaldata.gatekeeper.sh': { Cluster: 'Provider' },
  'externaldns.k8s.io': { Namespaced: 'DNSEndpoint' },
  'flagger.app': { Namespaced: 'AlertProvider Canary MetricTemplate' },
  'frrk8s.metallb.io': { Namespaced: 'BGPSessionState FRRConfiguration FRRK8sConfiguration', Cluster: 'FRRNodeState' },
  'gateway.envoyproxy.io': {
    Namespaced: 'BackendTrafficPolicy ClientTrafficPolicy EnvoyPatchPolicy EnvoyProxy SecurityPolicy',
  },
  'gateway.networking.k8s.io': {
    Namespaced: 'BackendTLSPolicy GRPCRoute Gateway HTTPRoute ReferenceGrant TCPRoute TLSRoute UDPRoute',
    Cluster: 'GatewayClass',
  },
  'generators.external-secrets.io': {
    Namespaced:
      'ACRAccessToken BeyondtrustWorkloadCredentialsDynamicSecret CloudsmithAccessToken ECRAuthorizationToken Fake GCRAccessToken GeneratorState GithubAccessToken GitlabDeployToken Grafana MFA Password QuayAccessToken SSHKey STSSessionToken UUID VaultDynamicSecret Webhook',
    Cluster: 'ClusterGenerator',
  },
  'getambassador.io': {
    Namespaced:
      'AuthService ConsulResolver Filter FilterPolicy KubernetesEndpointResolver KubernetesServiceResolver LogService Mapping Module RateLimit RateLimitService TCPMapping TLSContext TracingService',
  },
  'grafana.integreatly.org': { Namespaced: 'Grafana GrafanaDashboard GrafanaDatasource GrafanaFolder' },
  'helm.toolkit.fluxcd.io': { Namespaced: 'HelmRelease' },
  'http.keda.sh': { Namespaced: 'HTTPScaledObject InterceptorRoute' },
  'hub.traefik.io': {
    Namespaced:
      'AIService API APIAuth APIBundle APICatalogItem APIPlan APIPortal APIPortalAuth APIRateLimit APIVersion ContentItem ManagedApplication ManagedSubscription Uplink',
    Cluster: 'AccessControlPolicy',
  },
  'image.toolkit.fluxcd.io': { Namespaced: 'ImagePolicy ImageRepository ImageUpdateAutomation' },
  'jaegertracing.io': { Namespaced: 'Jaeger' },
  'jenkins.jenkinsoperator.samsung-cnct.github.com': { Namespaced: 'JenkinsInstance' },
  'k8s.cni.cncf.io': { Namespaced: 'NetworkAttachmentDefinition' },
  'k8ssandra.io': { Namespaced: 'K8ssandraCluster' },
  'kafka.strimzi.io': {
    Namespaced: 'Kafka KafkaBridge KafkaConnect KafkaConnector KafkaMirrorMaker2 KafkaNodePool KafkaTopic KafkaUser',
  },
  'karpenter.k8s.aws': { Cluster: 'EC2NodeClass' },
  'karpenter.sh': { Cluster: 'NodeClaim NodePool Provisioner' },
  'keda.sh': { Namespaced: 'ScaledJob ScaledObject TriggerAuthentication', Cluster: 'ClusterTriggerAuthentication' },
  'kubeless.io': { Namespaced: 'CronJobTrigger Function HTTPTrigger KafkaTrigger' },
  'kubevirt.io': { Namespaced: 'KubeVirt VirtualMachine VirtualMachineInstance' },
  'kueue.x-k8s.io': {
    Namespaced: 'LocalQueue Workload',
    Cluster:
      'AdmissionCheck ClusterQueue Cohort MultiKueueCluster MultiKueueConfig ProvisioningRequestConfig ResourceFlavor Topology WorkloadPriorityClass',
  },
  'kustomize.toolkit.fluxcd.io': { Namespaced: 'Kustomization' },
  'kyverno.io': {
    Namespaced: 'CleanupPolicy Policy PolicyException',
    Cluster: 'ClusterCleanupPolicy ClusterPolicy GlobalContextEntry',
  },
  'linkerd.io': { Namespaced: 'ServiceProfile' },
  'longhorn.io': {
    Namespaced:
      'BackingImage BackingImageDataSource BackingImageManager Backup BackupBackingImage BackupTarget BackupVolume Engine EngineImage InstanceManager Node Orphan RecurringJob Replica Setting ShareManager Snapshot SupportBundle SystemBackup SystemRestore Volume VolumeAttachment',
  },
  'medusa.k8ssandra.io': {
    Namespaced: 'MedusaBackup MedusaBackupJob MedusaBackupSchedule MedusaRestoreJob MedusaTask',
  },
  'metallb.io': {
    Namespaced:
      'BFDProfile BGPAdvertisement BGPPeer Community ConfigurationState IPAddressPool L2Advertisement ServiceBGPStatus ServiceL2Status',
  },
  'monitoring.coreos.com': {
    Namespaced:
      'Alertmanager AlertmanagerConfig PodMonitor Probe Prometheus PrometheusAgent PrometheusRule ScrapeConfig ServiceMonitor ThanosRuler',
  },
  'monitoring.grafana.com': { Namespaced: 'GrafanaAgent Integration LogsInstance MetricsInstance PodLogs' },
  'multicluster.linkerd.io': { Namespaced: 'Link' },
  'mutations.gatekeeper.sh': { Cluster: 'Assign AssignImage AssignMetadata ModifySet' },
  'networking.gke.io': { Namespaced: 'FrontendConfig ManagedCertificate' },
  'networking.istio.io': {
    Namespaced:
      'DestinationRule EnvoyFilter Gateway ProxyConfig ServiceEntry Sidecar VirtualService WorkloadEntry WorkloadGroup',
  },
  'notification.toolkit.fluxcd.io': { Namespaced: 'Alert Provider Receiver' },
  'objectbucket.io': { Namespaced: 'ObjectBucketClaim', Cluster: 'ObjectBucket' },
  'opentelemetry.io': { Namespaced: 'Instrumentation OpAMPBridge OpenTelemetryCollector TargetAllocator' },
  'operator.knative.dev': { Namespaced: 'KnativeEventing KnativeServing' },
  'operator.tigera.io': { Cluster: 'APIServer Installation' },
  'operator.victoriametrics.com': {
    Namespaced: 'VMAgent VMAlert VMAlertmanager VMCluster VMPodScrape VMRule VMServiceScrape VMSingle',
  },
  'operators.coreos.com': {
    Namespaced: 'CatalogSource ClusterServiceVersion InstallPlan OperatorCondition OperatorGroup Subscription',
    Cluster: 'OLMConfig Operator',
  },
  'pkg.crossplane.io': { Cluster: 'Configuration DeploymentRuntimeConfig Function Provider' },
  'policies.kyverno.io': {
    Namespaced: 'PolicyException',
    Cluster: 'DeletingPolicy GeneratingPolicy ImageValidatingPolicy MutatingPolicy ValidatingPolicy',
  },
  'policy.linkerd.io': {
    Namespaced:
      'AuthorizationPolicy EgressNetwork HTTPLocalRateLimitPolicy HTTPRoute MeshTLSAuthentication NetworkAuthentication Server ServerAuthorization',
  },
  'postgresql.cnpg.io': {
    Namespaced:
      'Backup Cluster Database DatabaseRole FailoverQuorum ImageCatalog Pooler Publication ScheduledBackup Subscription',
    Cluster: 'ClusterImageCatalog',
  },
  'projectcalico.org': {
    Namespaced: 'NetworkPolicy NetworkSet',
    Cluster: 'BGPConfiguration BGPPeer FelixConfiguration GlobalNetworkPolicy GlobalNetworkSet HostEndpoint IPPool',
  },
  'projectcontour.io': {
    Namespaced: 'ContourConfiguration ContourDeployment ExtensionService HTTPProxy TLSCertificateDelegation',
  },
  'reaper.k8ssandra.io': { Namespaced: 'Reaper' },
  'replication.k8ssandra.io': { Namespaced: 'ReplicatedSecret' },
  'resolution.tekton.dev': { Namespaced: 'ResolutionRequest' },
  'rollout-operator.grafana.com': { Namespaced: 'ReplicaTemplate ZoneAwarePodDisruptionBudget' },
  'route.openshift.io': { Namespaced: 'Route' },
  'secrets-store.csi.x-k8s.io': { Namespaced: 'SecretProviderClass' },
  'security.istio.io': { Namespaced: 'AuthorizationPolicy PeerAuthentication RequestAuthentication' },
  'security.openshift.io': { Cluster: 'SecurityContextConstraints' },
  'serving.knative.dev': { Namespaced: 'Configuration DomainMapping Revision Route Service' },
  'snapshot.storage.k8s.io': { Namespaced: 'VolumeSnapshot', Cluster: 'VolumeSnapshotClass VolumeSnapshotContent' },
  'source.toolkit.fluxcd.io': {
    Namespaced: 'Bucket ExternalArtifact GitRepository HelmChart HelmRepository OCIRepository',
  },
  'stargate.k8ssandra.io': { Namespaced: 'Stargate' },
  'status.gatekeeper.sh': {
    Namespaced:
      'ConfigPodStatus ConnectionPodStatus ConstraintPodStatus ConstraintTemplatePodStatus ExpansionTemplatePodStatus MutatorPodStatus ProviderPodStatus',
  },
  'syncset.gatekeeper.sh': { Cluster: 'SyncSet' },
  'tekton.dev': { Namespaced: 'CustomRun Pipeline PipelineRun StepAction Task TaskRun VerificationPolicy' },
  'telemetry.istio.io': { Namespaced: 'Telemetry' },
  'templates.gatekeeper.sh': { Cluster: 'ConstraintTemplate' },
  'traefik.containo.us': {
    Namespaced:
      'IngressRoute IngressRouteTCP IngressRouteUDP Middleware MiddlewareTCP ServersTransport TLSOption TLSStore TraefikService',
  },
  'traefik.io': {
    Namespaced:
      'IngressRoute IngressRouteTCP IngressRouteUDP Middleware MiddlewareTCP ServersTransport ServersTransportTCP TLSOption TLSStore TraefikService',
  },
  'triggers.tekton.dev': {
    Namespaced: 'EventListener Trigger TriggerBinding TriggerTemplate',
    Cluster: 'ClusterInterceptor ClusterTriggerBinding',
  },
  'trust.cert-manager.io': { Cluster: 'Bundle' },
  'velero.io': {
    Namespaced:
      'Backup BackupStorageLocation DeleteBackupRequest DownloadRequest PodVolumeBackup PodVolumeRestore ResticRepository Restore Schedule ServerStatusRequest VolumeSnapshotLocation',
  },
  'workload.linkerd.io': { Namespaced: 'ExternalWorkload' },
};
