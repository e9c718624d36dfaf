format    = 2
title     = "Egress rules from dynamic blocks"
summary   = "Pair ports with protocols in two ways, and see one lose a rule."
var_files = ["apps.tfvars", "dns.tfvars", "prod.tfvars"]

step "The goal" {
  text      = <<-EOT
    Each app has a list of ports and a list of protocols. Its network
    policy needs one ports block for each pair. Press > for the next
    step and < to go back.
  EOT
  dir       = "first-attempt"
  var_files = ["apps.tfvars"]
  address   = "var.apps"
}

step "The first attempt" {
  text      = <<-EOT
    A for expression makes a value, and a block is not a value, so this
    does not even parse. Repeating a nested block takes a dynamic block.
  EOT
  dir       = "first-attempt"
  var_files = ["apps.tfvars"]
  view      = "findings"
}

step "The fix: count through" {
  text    = <<-EOT
    dynamic "ports" runs over range(length(...)) and uses each number to
    index both lists. Press n and p to step the loop and watch the
    blocks being made.
  EOT
  layer   = "apps.tfvars"
  view    = "expand"
  address = "kubernetes_network_policy_v1.by_index[\"web\"].spec[0].egress[0].ports"
}

step "Or zip the lists" {
  text    = <<-EOT
    zipmap reads better: the port is the key and the protocol is the
    value. Step with n. The rules are the same, but 443 now comes before
    8080, because a map is sorted by its keys, as text.
  EOT
  layer   = "apps.tfvars"
  view    = "expand"
  address = "kubernetes_network_policy_v1.by_zipmap[\"web\"].spec[0].egress[0].ports"
}

step "Add DNS" {
  text    = <<-EOT
    Press ] to add dns.tfvars, which opens port 53 to every app, over
    both UDP and TCP. The policy that counts through the lists grows
    from two ports to four. Move down to see them all.
  EOT
  layer   = "apps.tfvars"
  address = "kubernetes_network_policy_v1.by_index[\"web\"].spec[0].egress[0].ports[1].protocol"
}

step "One rule short" {
  text    = <<-EOT
    The zipmap policy has only three ports: there is no second 53. Why
    shows that "TCP" overrode "UDP" under that key. Press x for the step
    that made this block, and esc to return.
  EOT
  layer   = "dns.tfvars"
  address = "kubernetes_network_policy_v1.by_zipmap[\"web\"].spec[0].egress[0].ports[1].protocol"
}

step "The trap" {
  text = <<-EOT
    A map holds each key once, and zipmap keeps the last value without a
    word. The plan is clean, but pods with only this policy cannot send
    a DNS query over UDP.
  EOT
  view = "findings"
}

exercise {
  text = <<-EOT
    Make the by_zipmap policy allow port 53 over both UDP and TCP. Press
    E to edit by_zipmap.tf.
  EOT
  hint = <<-EOT
    A dynamic block takes a list too, and a list can repeat a port. Use
    a for to build a list of { port, protocol } objects, and read them
    from ports.value.
  EOT
  file = "by_zipmap.tf"

  without_findings = ["key-collision"]

  check {
    condition = length(kubernetes_network_policy_v1.by_zipmap["web"].spec[0].egress[0].ports) == 4
    message   = "The web policy should have four ports blocks."
  }

  check {
    condition = length(setintersection(["53/UDP", "53/TCP"], [
      for p in kubernetes_network_policy_v1.by_zipmap["web"].spec[0].egress[0].ports :
      "${p.port}/${p.protocol}"
    ])) == 2
    message = "Port 53 should be open over both UDP and TCP."
  }

  check {
    var_files = ["apps.tfvars"]
    condition = length(kubernetes_network_policy_v1.by_zipmap["worker"].spec[0].egress[0].ports) == 1
    message   = "Without dns.tfvars, the worker policy should have one port."
  }

  solution {
    replace = "zipmap(each.value.ports, each.value.protocols)"
    with    = "[\n          for n, port in each.value.ports :\n          { port = port, protocol = each.value.protocols[n] }\n        ]"
  }

  solution {
    replace = "protocol = ports.value"
    with    = "protocol = ports.value.protocol"
  }

  solution {
    replace = "ports.key"
    with    = "ports.value.port"
  }
}
