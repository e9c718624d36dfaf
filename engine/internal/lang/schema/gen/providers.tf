# The providers whose schemas are bundled. See main.go.
terraform {
  required_providers {
    aws        = { source = "hashicorp/aws", version = "6.46.0" }
    azurerm    = { source = "hashicorp/azurerm", version = "4.74.0" }
    google     = { source = "hashicorp/google", version = "7.33.0" }
    kubernetes = { source = "hashicorp/kubernetes", version = "3.1.0" }
    local      = { source = "hashicorp/local", version = "2.9.0" }
    null       = { source = "hashicorp/null", version = "3.3.0" }
    openstack  = { source = "terraform-provider-openstack/openstack", version = "1.31.0" }
    random     = { source = "hashicorp/random", version = "3.9.0" }
    tls        = { source = "hashicorp/tls", version = "4.3.0" }
  }
}
