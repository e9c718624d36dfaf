locals {
  live = var.environment == "production"
}

resource "google_compute_instance" "web" {
  for_each = var.servers

  name                = "${var.environment}-${each.key}"
  machine_type        = var.machine_type
  zone                = "europe-west1-b"
  deletion_protection = local.live

  boot_disk {
    initialize_params {
      image = "debian-cloud/debian-12"
      size  = var.disk_gb
    }
  }

  network_interface {
    network = "default"
  }
}

resource "google_storage_bucket" "backups" {
  name     = "shop-${var.environment}-backups"
  location = "EU"

  retention_policy {
    retention_period = var.backup_days * 86400
  }
}
