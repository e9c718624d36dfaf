format    = 2
title     = "One module, three environments"
summary   = "Step from dev to prod, and see all that differs between them."
var_files = ["env/prod.tfvars"]

step "Three environments" {
  text        = <<-EOT
    The folder env has one tfvars file for each environment. They are
    alternatives, so only one applies at a time. This is dev, with one
    small server. Press > for the next step and < to go back.
  EOT
  environment = "dev"
  address     = "google_compute_instance.web[\"web-1\"].machine_type"
}

step "Step across them" {
  text        = <<-EOT
    Press ) for the next environment and ( for the one before. The cursor
    stays on machine_type, and the marks show what differs from the
    environment that you left. Why leads to the line that sets it.
  EOT
  environment = "dev"
  address     = "google_compute_instance.web[\"web-1\"].machine_type"
}

step "Each has its own layers" {
  text        = <<-EOT
    This is prod: the defaults, and prod.tfvars on top. Press [ to peel
    the file off and ] to put it back. Press c to see prod beside any
    other environment.
  EOT
  environment = "prod"
  view        = "layers"
}

step "See them all" {
  text        = <<-EOT
    The matrix lists only what differs. Below it is each value of the
    selected row, with the line that sets it. Press enter to choose a
    value, and enter again to go to it in its environment.
  EOT
  environment = "prod"
  view        = "matrix"
  address     = "var.backup_days"
}

step "Change it" {
  text        = <<-EOT
    Press = and make it 14. W then shows the edit that does this to prod
    alone, and z undoes it. In a git repository, W can write the edit,
    and B on a value lists the commits that changed it.
  EOT
  environment = "prod"
  address     = "var.backup_days"
}

step "The trap" {
  text        = <<-EOT
    deletion_protection is not in the matrix: it is false everywhere, in
    prod too. The module tests for "production", and the file says
    "prod". Every plan is clean.
  EOT
  environment = "prod"
  address     = "google_compute_instance.web[\"web-1\"].deletion_protection"
}

exercise {
  text = <<-EOT
    Protect the servers of prod from deletion, and keep their names.
    Press E to edit main.tf.
  EOT
  hint = "Changing prod.tfvars would rename every server. Change local.live."
  file = "main.tf"

  address = "google_compute_instance.web[\"web-1\"].deletion_protection"

  check {
    condition = alltrue([for vm in google_compute_instance.web : vm.deletion_protection])
    message   = "The servers of prod can still be deleted."
  }

  check {
    condition = google_compute_instance.web["web-3"].name == "prod-web-3"
    message   = "The servers should keep their names."
  }

  check {
    environment = "dev"
    condition   = !google_compute_instance.web["web-1"].deletion_protection
    message     = "The servers of dev should stay unprotected."
  }

  check {
    environment = "staging"
    condition   = !google_compute_instance.web["web-1"].deletion_protection
    message     = "The servers of staging should stay unprotected."
  }

  solution {
    replace = "var.environment == \"production\""
    with    = "var.environment == \"prod\""
  }
}
