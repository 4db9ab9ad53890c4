# For provider 2.x, write "kubernetes {", "exec {" and "postrender {", with no equals sign.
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
    cluster_ca_certificate = var.cluster_ca_certificate
    exec = {
      api_version = "client.authentication.k8s.io/v1"
      command     = var.sign_in.command
      args        = var.sign_in.args
    }
  }
}

# The provider tells a post-renderer neither the cluster, the namespace nor the release, so args must.
# This is the provider's own cluster once more. It holds no credential, since args show in the plan.
locals {
  cluster = ["--kube-context", "this", "--kubeconfig", yamlencode({
    contexts = [{ name = "this", context = { cluster = "this", user = "this" } }]
    clusters = [{ name = "this", cluster = {
      server                     = var.host
      certificate-authority-data = base64encode(var.cluster_ca_certificate)
    } }]
    users = [{ name = "this", user = { exec = {
      apiVersion      = "client.authentication.k8s.io/v1"
      command         = var.sign_in.command
      args            = var.sign_in.args
      interactiveMode = "Never"
    } } }]
  })]
}

# A chart that leaves out its namespace, and has no values for what we want to change.
# The options are inline, so a change to one shows in the plan. A change to a file that they name would not.
resource "helm_release" "shop" {
  name             = "shop"
  chart            = "${path.module}/../charts/shop"
  namespace        = var.namespace
  create_namespace = true
  wait             = var.wait

  postrender = {
    binary_path = var.helm_fixup
    args = concat(local.cluster, [
      "--namespace", var.namespace,
      "--release", "shop",
      "--registry", "mirror.example",
      "--label", "team=shop",
      "--pod-defaults", yamlencode({ nodeSelector = { "kubernetes.io/os" = "linux" } }),
      "--patch", yamlencode({
        apiVersion = "apps/v1"
        kind       = "Deployment"
        metadata   = { name = "shop-web" }
        spec       = { replicas = var.replicas }
      }),
    ])
  }
}

# A chart that hard-codes its namespace and makes it, installed into one that exists already.
resource "helm_release" "catalog" {
  name      = "catalog"
  chart     = "${path.module}/../charts/catalog"
  namespace = var.existing_namespace
  wait      = var.wait

  postrender = {
    binary_path = var.helm_fixup
    args = concat(local.cluster, [
      "--namespace", var.existing_namespace, "--release", "catalog", "--move", "catalog-system", "--drop-namespace",
    ])
  }
}

# One chart as two releases: first its CRDs, marked so that a destroy leaves them...
resource "helm_release" "queue_crds" {
  name             = "queue-crds"
  chart            = "${path.module}/../charts/queue-operator"
  namespace        = var.namespace
  create_namespace = true

  postrender = {
    binary_path = var.helm_fixup
    args        = concat(local.cluster, ["--namespace", var.namespace, "--release", "queue-crds", "--crds", "only"])
  }
}

# ...then the rest.
resource "helm_release" "queue" {
  name       = "queue"
  chart      = helm_release.queue_crds.chart
  namespace  = var.namespace
  wait       = var.wait
  depends_on = [helm_release.queue_crds]

  postrender = {
    binary_path = var.helm_fixup
    args        = concat(local.cluster, ["--namespace", var.namespace, "--release", "queue", "--crds", "omit"])
  }
}
