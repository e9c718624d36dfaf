teams    = ["web", "data"]
location = "EU"
