resource "google_storage_bucket" "team" {
  for_each = var.teams

  name     = "acme-${each.key}"
  location = var.location
}

resource "google_service_account" "team" {
  for_each = toset(["data", "web"])

  account_id = "${each.key}-deploy"
}
