# Meant to change one attribute and leave the rest.
secrets = {
  deployer = {
    cluster = "eu-west"
  }
}
