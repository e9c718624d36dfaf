locals {
  rules = {
    for name, app in var.apps : name => {
      ports     = concat(app.ports, var.common.ports)
      protocols = concat(app.protocols, var.common.protocols)
    }
  }
}
