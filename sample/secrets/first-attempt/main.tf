variable "secrets" {
  type = map(object({
    namespace = optional(string)
    cluster   = optional(string)
  }))
}

resource "kubernetes_secret_v1" "cluster" {
  for_each = var.secrets

  metadata {
    name      = each.key
    namespace = each.value.namespace
    labels    = { cluster = each.value.cluster }
  }
}

output "audit_namespace" {
  value = var.secrets["auditor"].namespace
}
