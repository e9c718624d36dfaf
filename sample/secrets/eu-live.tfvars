by_cluster = {
  deployer = {
    namespace = "live"
    server    = "https://eu-live.example.com"
  }
  auditor = {
    server = "https://eu-live.example.com"
  }
}
