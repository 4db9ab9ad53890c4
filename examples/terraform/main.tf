# For provider 2.x, write "kubernetes {" and "postrender {", with no equals sign.
terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "~> 3.0"
    }
  }
}

provider "helm" {
  kubernetes = {
    host                   = var.host
    token                  = var.token
    cluster_ca_certificate = var.cluster_ca_certificate
  }
}

# A chart that leaves out its namespace, and has no values for what we want to change.
# The provider does not tell a post-renderer the namespace, so args must.
# The options are inline, so a change to one shows in the plan. A change to a file that they name would not.
resource "helm_release" "shop" {
  name             = "shop"
  chart            = "${path.module}/../charts/shop"
  namespace        = var.namespace
  create_namespace = true
  wait             = var.wait

  postrender = {
    binary_path = var.helm_fixup
    args = [
      "--namespace", var.namespace,
      "--registry", "mirror.example",
      "--label", "team=shop",
      "--pod-defaults", yamlencode({ nodeSelector = { "kubernetes.io/os" = "linux" } }),
      "--patch", yamlencode({
        apiVersion = "apps/v1"
        kind       = "Deployment"
        metadata   = { name = "shop-web" }
        spec       = { replicas = var.replicas }
      }),
    ]
  }
}

# A chart that hard-codes its namespace and makes it, installed into one that exists already.
# --no-guard is right only because this release has had these options since its first install.
resource "helm_release" "catalog" {
  name      = "catalog"
  chart     = "${path.module}/../charts/catalog"
  namespace = var.existing_namespace
  wait      = var.wait

  postrender = {
    binary_path = var.helm_fixup
    args        = ["--namespace", var.existing_namespace, "--move", "catalog-system", "--drop-namespace", "--no-guard"]
  }
}

# One chart as two releases, which needs no kubeconfig: first its CRDs, marked so that a destroy leaves them...
resource "helm_release" "queue_crds" {
  name             = "queue-crds"
  chart            = "${path.module}/../charts/queue-operator"
  namespace        = var.namespace
  create_namespace = true

  postrender = {
    binary_path = var.helm_fixup
    args        = ["--namespace", var.namespace, "--crds", "only"]
  }
}

# ...then the rest. --no-guard is right only because this release has never held the CRDs.
resource "helm_release" "queue" {
  name       = "queue"
  chart      = helm_release.queue_crds.chart
  namespace  = var.namespace
  wait       = var.wait
  depends_on = [helm_release.queue_crds]

  postrender = {
    binary_path = var.helm_fixup
    args        = ["--namespace", var.namespace, "--crds", "omit", "--no-guard"]
  }
}
