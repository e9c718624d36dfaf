# Another way: zip them into a map from port to protocol.
resource "kubernetes_network_policy_v1" "by_zipmap" {
  for_each = local.rules

  metadata {
    name      = "${each.key}-zipmap"
    namespace = var.namespace
  }

  spec {
    policy_types = ["Egress"]
    pod_selector {
      match_labels = { app = each.key }
    }
    egress {
      dynamic "ports" {
        for_each = zipmap(each.value.ports, each.value.protocols)
        content {
          port     = ports.key
          protocol = ports.value
        }
      }
    }
  }
}
