namespace = "prod"
