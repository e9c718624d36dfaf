apps = {
  web = {
    ports     = ["8080", "443"]
    protocols = ["TCP", "TCP"]
  }
}
