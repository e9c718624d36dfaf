format    = 2
title     = "One block, many instances"
summary   = "Start here: for_each over a set, and two tfvars files."
var_files = ["common.tfvars", "prod.tfvars"]

step "One block" {
  text    = <<-EOT
    for_each makes one instance of a block for each member of a set. With
    no tfvars file, var.teams holds only "web", so there is one bucket.
    Press > for the next step and < to go back.
  EOT
  layer   = 0
  address = "google_storage_bucket.team"
}

step "Add a tfvars file" {
  text    = <<-EOT
    Press ] to add common.tfvars. A bucket for "data" appears, marked +,
    and the one for "web" moves to the EU. Press [ to take the file off
    again.
  EOT
  layer   = 0
  address = "google_storage_bucket.team"
}

step "Watch the loop" {
  text    = <<-EOT
    Press n and p to step through the set. In each step each.key is one
    member, and becomes the key of an instance. A set has no order of its
    own, so "data" comes first.
  EOT
  layer   = "common.tfvars"
  view    = "expand"
  address = "google_storage_bucket.team"
}

step "Where did this come from?" {
  text    = <<-EOT
    Why traces a value to the line that set it: "EU" is from
    common.tfvars. Press ] to add prod.tfvars, which does not set
    location, so "EU" stays.
  EOT
  layer   = "common.tfvars"
  address = "google_storage_bucket.team[\"web\"].location"
}

step "The later file wins" {
  text    = <<-EOT
    Both files set teams. Press ] to add prod.tfvars: "mobile" comes, and
    "data" goes. Terraform never merges two values of one variable. The
    later one replaces the earlier.
  EOT
  layer   = "common.tfvars"
  address = "google_storage_bucket.team"
}

exercise {
  title   = "Keep every team"
  text    = <<-EOT
    Prod needs buckets for web, data and mobile. Press E to edit
    prod.tfvars.
  EOT
  hint    = "The later file has to list every member of the set."
  file    = "prod.tfvars"
  address = "google_storage_bucket.team"

  check {
    condition = join(",", keys(google_storage_bucket.team)) == "data,mobile,web"
    message   = "There should be buckets for data, mobile and web."
  }

  solution {
    replace = "\"mobile\""
    with    = "\"data\", \"mobile\""
  }
}

step "The trap" {
  text    = <<-EOT
    The accounts loop over a set that is written in main.tf, so no tfvars
    file can change it. The plan is clean, but "mobile" has a bucket and
    no account.
  EOT
  code    = "for_each = toset([\"data\", \"web\"])"
  address = "google_service_account.team"
}

exercise {
  title   = "One set for both"
  text    = <<-EOT
    Give an account to each team that has a bucket, whatever the tfvars
    files say. Press E to edit main.tf.
  EOT
  hint    = "Loop over the same variable as the buckets do."
  file    = "main.tf"
  address = "google_service_account.team"

  check {
    condition = join(",", keys(google_storage_bucket.team)) == "mobile,web"
    message   = "The buckets should stay as they are."
  }

  check {
    condition = join(",", keys(google_service_account.team)) == "mobile,web"
    message   = "The accounts should be for the same teams as the buckets."
  }

  check {
    var_files = ["common.tfvars"]
    condition = join(",", keys(google_service_account.team)) == "data,web"
    message   = "Without prod.tfvars, the accounts should be for data and web."
  }

  solution {
    replace = "toset([\"data\", \"web\"])"
    with    = "var.teams"
  }
}
