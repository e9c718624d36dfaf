variable "nodes" {
  type    = list(string)
  default = []
}

resource "openstack_compute_instance_v2" "node" {
  count = length(var.nodes)

  name        = var.nodes[count.index]
  image_name  = "debian-12"
  flavor_name = "m1.small"
}

resource "openstack_networking_floatingip_v2" "gateway" {
  pool = "public"
}

locals {
  facts = {
    gateway = openstack_networking_floatingip_v2.gateway.address
    names   = openstack_compute_instance_v2.node[*].name
    ips     = openstack_compute_instance_v2.node[*].access_ip_v4
  }
}

resource "local_file" "hosts" {
  filename = "out/hosts"
  content  = templatefile("hosts.tftpl", local.facts)
}

resource "local_file" "ssh" {
  filename = "out/ssh_config"
  content  = templatefile("ssh.tftpl", local.facts)
}
