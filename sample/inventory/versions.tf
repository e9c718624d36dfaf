terraform {
  required_providers {
    local = { source = "hashicorp/local" }
    openstack = {
      source = "terraform-provider-openstack/openstack"
    }
  }
}
