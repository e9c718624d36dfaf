locals {
  # merge is shallow, so each secret is merged by itself.
  regional = {
    for id, base in var.shared :
    id => merge(base, try(var.by_region[id], {}))
  }
  secrets = {
    for id, base in local.regional :
    id => merge(base, try(var.by_cluster[id], {}))
  }
}

resource "kubernetes_secret_v1" "cluster" {
  for_each = local.secrets

  metadata {
    name        = each.key
    namespace   = each.value.namespace
    labels      = { cluster = each.value.cluster }
    annotations = { server = each.value.server }
  }

  # The provider hides all of data, so only the token goes in it.
  data = { token = var.tokens[each.key] }
}

output "servers" {
  value = { for id, secret in local.secrets : id => secret.server }
}
