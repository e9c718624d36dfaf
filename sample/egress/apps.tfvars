apps = {
  web = {
    ports     = ["8080", "443"]
    protocols = ["TCP", "TCP"]
  }
  worker = {
    ports     = ["5432"]
    protocols = ["TCP"]
  }
}
