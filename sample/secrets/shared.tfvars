shared = {
  deployer = {
    namespace = "delivery"
    cluster   = "fallback"
    server    = "https://fallback.example.com"
  }
  auditor = {
    namespace = "audit"
    cluster   = "fallback"
    server    = "https://fallback.example.com"
  }
}

# Placeholders. Real tokens do not belong in version control.
tokens = {
  deployer = "example-token-1"
  auditor  = "example-token-2"
}
