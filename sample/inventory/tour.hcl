format    = 2
title     = "An inventory from templates"
summary   = "Write Ansible and SSH files from addresses known only after apply."
var_files = ["site.tfvars", "app.tfvars", "cache.tfvars"]

step "The goal" {
  text      = <<-EOT
    Splats collect the servers' names and addresses into two lists. We
    want an Ansible inventory and an SSH config with an entry for each
    server. Press > for the next step and < to go back.
  EOT
  dir       = "first-attempt"
  var_files = ["app.tfvars"]
  address   = "local.facts"
}

step "The first attempt" {
  text      = <<-EOT
    Both templates fail. One loops over the names but puts the whole ips
    list on every line. The other asks for gateway_ip, and a template
    sees only the names that it is passed.
  EOT
  dir       = "first-attempt"
  var_files = ["app.tfvars"]
  view      = "findings"
}

step "The fix: loop with an index" {
  text    = <<-EOT
    Move down to web: for n, name gives each name's position, and ips[n]
    is its address. Terraform would only say "known after apply" for this
    whole file. Here you see the text around the holes.
  EOT
  view    = "templates"
  address = "local_file.hosts.content"
}

step "What is it waiting for?" {
  text    = <<-EOT
    An address does not exist until the cloud assigns it. Why follows
    this one through the splat and the module's output to the server
    that will have it. Press u to see what uses it.
  EOT
  address = "local.facts.ips[1]"
}

step "After apply" {
  text    = <<-EOT
    With a state file, the holes fill in. Move down the output to light
    the template line that made each one. On your own module, pass
    --state to get this.
  EOT
  state   = "applied.tfstate.json"
  view    = "templates"
  address = "local_file.ssh.content"
}

step "Add a server" {
  text    = <<-EOT
    This is before the cache was added: node[1] is the database. Now
    press ] to add cache.tfvars, which puts one name in the middle of
    the list. Which server changed? Press esc to see where db went.
  EOT
  layer   = "app.tfvars"
  address = "module.nodes.openstack_compute_instance_v2.node[1].name"
}

step "The trap" {
  text = <<-EOT
    count knows a server only by its position. Terraform would rename
    the database server to "cache" and build an empty one called "db",
    and the inventory would send Ansible to both.
  EOT
  view = "findings"
}

exercise {
  text = <<-EOT
    Make each server keep its identity wherever its name stands in the
    list, and keep the templates working. Press E to edit nodes/main.tf.
  EOT
  hint = <<-EOT
    Use for_each = toset(var.names) and each.key. The resource is then a
    map, and the splats need a list: values() gives one.
  EOT
  file = "nodes/main.tf"

  without_findings = ["index-shift"]

  check {
    condition = join(",", sort(local.facts.names)) == "cache,db,web"
    message   = "The templates should still get the names cache, db and web."
  }

  check {
    condition = length(local.facts.ips) == 3
    message   = "The templates should still get three addresses."
  }

  check {
    scope     = "module.nodes"
    condition = alltrue([for key, node in openstack_compute_instance_v2.node : key == node.name])
    message   = "Each server's key should be its name, not its position."
  }

  check {
    var_files = ["site.tfvars", "app.tfvars"]
    condition = join(",", sort(local.facts.names)) == "db,web"
    message   = "Without cache.tfvars, the servers should be db and web."
  }

  solution {
    replace = "count = length(var.names)"
    with    = "for_each = toset(var.names)"
  }

  solution {
    replace = "var.names[count.index]"
    with    = "each.key"
  }

  solution {
    replace = "value = openstack_compute_instance_v2.node"
    with    = "value = values(openstack_compute_instance_v2.node)"
  }
}
