format    = 2
title     = "Secrets merged from layers"
summary   = "Override one attribute for a region or a cluster, and keep the rest."
var_files = ["shared.tfvars", "eu.tfvars", "eu-live.tfvars"]

step "The goal" {
  text      = <<-EOT
    shared.tfvars describes two secrets. A region's file should change
    one attribute and leave the rest alone. Press ] to add eu.tfvars and
    watch the keys, then > for the next step.
  EOT
  dir       = "first-attempt"
  var_files = ["shared.tfvars", "eu.tfvars"]
  layer     = "shared.tfvars"
  address   = "kubernetes_secret_v1.cluster"
}

step "The first attempt" {
  text      = <<-EOT
    Terraform never merges tfvars. Both files set secrets, so the later
    one replaces the whole map: deployer loses its namespace, auditor is
    gone, and the output that reads it fails.
  EOT
  dir       = "first-attempt"
  var_files = ["shared.tfvars", "eu.tfvars"]
  view      = "findings"
}

step "The fix: a variable each" {
  text = <<-EOT
    Now each file sets a variable of its own: shared, by_region or
    by_cluster. No layer replaces another. Step with [ and ] to see what
    each one changes downstream.
  EOT
  view = "layers"
}

step "Merge each secret" {
  text    = <<-EOT
    merge only looks one level deep, so a loop calls it once for each
    secret, with the region's patch last. Press n and p to step: auditor
    has no patch, so try gives it an empty one.
  EOT
  view    = "expand"
  address = "local.regional"
}

step "Who won?" {
  text    = <<-EOT
    Why shows the winner, "eu-west" from eu.tfvars, and the "fallback"
    that it overrode. Press [ twice and the fallback is back. Use tab to
    change pane, enter to follow a line and esc to return.
  EOT
  address = "kubernetes_secret_v1.cluster[\"deployer\"].metadata[0].labels.cluster"
}

step "Only the token is hidden" {
  text    = <<-EOT
    Tokens have a sensitive variable of their own, so everything else
    stays readable. You can still see which line a token came from. Press
    o to open it: the value is masked in the source too. esc returns.
  EOT
  address = "kubernetes_secret_v1.cluster[\"deployer\"].data.token"
}

step "Something went missing" {
  text    = <<-EOT
    The auditor's namespace is "audit". Now press ] to add
    eu-live.tfvars, which only sets the auditor's server. The namespace
    turns null. Where does Why say that the null came from?
  EOT
  layer   = "eu.tfvars"
  address = "local.secrets[\"auditor\"].namespace"
}

step "The trap" {
  text = <<-EOT
    An optional() attribute that you leave out is not absent: it is
    null, and merge lets a null win. The plan is clean, and the secret
    lands in the default namespace.
  EOT
  view = "findings"
}

exercise {
  text = <<-EOT
    Make an attribute that a cluster leaves out keep its earlier value.
    Press E to edit main.tf.
  EOT
  hint = <<-EOT
    Drop the nulls from the patch before merge sees it:
    { for k, v in PATCH : k => v if v != null }
  EOT
  file = "main.tf"

  without_findings = ["null-overwrites"]

  check {
    condition = local.secrets["auditor"].namespace == "audit"
    message   = "The auditor should keep the namespace from shared.tfvars."
  }

  check {
    condition = local.secrets["auditor"].server == "https://eu-live.example.com"
    message   = "The auditor should still get its server from eu-live.tfvars."
  }

  check {
    condition = local.secrets["deployer"].namespace == "live"
    message   = "A namespace that the cluster does set should still win."
  }

  check {
    var_files = ["shared.tfvars", "eu.tfvars"]
    condition = local.secrets["deployer"].namespace == "delivery"
    message   = "Without eu-live.tfvars, the deployer should keep its shared namespace."
  }

  solution {
    replace = "merge(base, try(var.by_cluster[id], {}))"
    with    = "merge(base, {\n      for k, v in try(var.by_cluster[id], {}) : k => v if v != null\n    })"
  }
}
