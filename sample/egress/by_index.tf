# One way to pair the lists: count through them.
resource "kubernetes_network_policy_v1" "by_index" {
  for_each = local.rules

  metadata {
    name      = "${each.key}-index"
    namespace = var.namespace
  }

  spec {
    policy_types = ["Egress"]
    pod_selector {
      match_labels = { app = each.key }
    }
    egress {
      dynamic "ports" {
        for_each = range(length(each.value.ports))
        content {
          port     = each.value.ports[ports.value]
          protocol = each.value.protocols[ports.value]
        }
      }
    }
  }
}
