module "nodes" {
  source = "./nodes"
  names  = var.nodes
  image  = var.image
}

resource "openstack_networking_floatingip_v2" "gateway" {
  pool = "public"
}

locals {
  facts = {
    user    = var.user
    gateway = openstack_networking_floatingip_v2.gateway.address
    names   = module.nodes.servers[*].name
    ips     = module.nodes.servers[*].access_ip_v4
  }
}

resource "local_file" "hosts" {
  filename = "out/hosts"
  content  = templatefile("templates/hosts.tftpl", local.facts)
}

resource "local_file" "ssh" {
  filename = "out/ssh_config"
  content  = templatefile("templates/ssh.tftpl", local.facts)
}
