variable "names" {
  type = list(string)
}

variable "image" {
  type = string
}

resource "openstack_compute_instance_v2" "node" {
  count = length(var.names)

  name        = var.names[count.index]
  image_name  = var.image
  flavor_name = "m1.small"
}

output "servers" {
  value = openstack_compute_instance_v2.node
}
