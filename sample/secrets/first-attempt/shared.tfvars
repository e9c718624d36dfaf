secrets = {
  deployer = {
    namespace = "delivery"
    cluster   = "fallback"
  }
  auditor = {
    namespace = "audit"
    cluster   = "fallback"
  }
}
