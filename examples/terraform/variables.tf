variable "host" {
  description = "The URL of the API server"
  type        = string
}

variable "sign_in" {
  description = "The credential plugin for it, such as aws with the args eks get-token --cluster-name NAME"
  type        = object({ command = string, args = list(string) })
}

variable "cluster_ca_certificate" {
  description = "Its CA certificate, as PEM"
  type        = string
}

variable "namespace" {
  description = "Made if it is missing"
  type        = string
  default     = "shop"
}

variable "existing_namespace" {
  description = "A namespace that someone else has made"
  type        = string
}

variable "replicas" {
  description = "Of the shop's Deployment. Its chart has no such value, so a patch sets it."
  type        = number
  default     = 2
}

variable "helm_fixup" {
  description = "The program: a path, or a name on PATH"
  type        = string
  default     = "helm-fixup"
}

variable "wait" {
  description = "Whether to wait for pods. The example charts' pods do no work and may never be ready."
  type        = bool
  default     = false
}
