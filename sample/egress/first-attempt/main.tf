resource "kubernetes_network_policy_v1" "app" {
  for_each = var.apps

  metadata {
    name = each.key
  }

  spec {
    policy_types = ["Egress"]
    pod_selector {
      match_labels = { app = each.key }
    }
    egress {
      { for n, port in each.value.ports :
        ports {
          port     = port
          protocol = each.value.protocols[n]
        }
      }
    }
  }
}
