by_region = {
  deployer = {
    cluster = "eu-west"
  }
}
