format    = 2
title     = "Disks from parallel lists"
summary   = "Turn lists of names and sizes into one disk each, and attach them."
var_files = ["common.tfvars", "customers/acme.tfvars", "prod.tfvars"]

step "The goal" {
  text      = <<-EOT
    Each customer lists its machines, and each machine lists its disks:
    names in one list, sizes in another. We want one disk for each name.
    Press > for the next step and < to go back.
  EOT
  dir       = "first-attempt"
  var_files = ["acme.tfvars"]
  address   = "var.machines"
}

step "The first attempt" {
  text      = <<-EOT
    for_each over the machines makes one disk for each machine, so name
    and size are handed whole lists. The provider wants one string and
    one number. The loop has to run over disks.
  EOT
  dir       = "first-attempt"
  var_files = ["acme.tfvars"]
  view      = "findings"
}

step "The fix: flatten first" {
  text    = <<-EOT
    The outer for visits machines, the inner one counts through their
    lists, and merge joins the results into one map. Press n and p to
    step the loop, enter to go into the inner one, esc to come out.
  EOT
  view    = "expand"
  address = "local.volumes"
}

step "Start from the defaults" {
  text    = <<-EOT
    With no tfvars there is one demo disk. Press ] to add common.tfvars,
    which moves its zone. Press ] again for the customer's file: demo-0
    goes, and four new keys appear. [ steps back.
  EOT
  layer   = 0
  address = "module.disks.google_compute_disk.data"
}

step "Who set this size?" {
  text    = <<-EOT
    This disk is 500 GB, and Why leads to the line in prod.tfvars. Press
    [ to peel that layer off: now it is 200, from the customer's list,
    through two loops, a merge and a module.
  EOT
  address = "module.disks.google_compute_disk.data[\"search-1\"].size"
}

step "Attach them" {
  text    = <<-EOT
    A dynamic block in the other module makes one attached_disk for each
    name. Follow this source back to its line in acme.tfvars, or press x
    to see the step of the loop that made it.
  EOT
  address = "module.machines.google_compute_instance.vm[\"search\"].attached_disk[1].source"
}

step "The whole picture" {
  text = <<-EOT
    Here is each machine with its disks; [ and ] work here too. Look at
    how they are linked: by name. The machine and the disk only happen
    to hold the same string.
  EOT
  view = "disks"
}

step "The trap" {
  text = <<-EOT
    Terraform orders its work by references, and no machine refers to a
    disk. The plan is clean, but the first apply can create a machine
    before its disks exist, and fail. A second apply hides the bug.
  EOT
  view = "findings"
}

exercise {
  text = <<-EOT
    Make the machines wait for their disks, and keep every disk attached.
    Press E to edit main.tf.
  EOT
  hint = <<-EOT
    module.disks has an output, created, with the same keys as
    local.volumes. Its names are read from the disk resources.
  EOT
  file = "main.tf"

  without_findings = ["disk-no-dependency", "disk-unattached"]

  check {
    condition = length(module.disks.created) == 4
    message   = "There should still be four disks."
  }

  check {
    condition = length(module.machines.attached["search"]) == 3
    message   = "The search machine should still have three disks attached."
  }

  check {
    var_files = ["common.tfvars", "customers/globex.tfvars"]
    condition = length(module.machines.attached["db"]) == 2
    message   = "For the customer globex, the db machine should have two disks."
  }

  solution {
    replace = "disks    = local.volumes"
    with    = "disks    = module.disks.created"
  }
}
