image = "debian-12"
user  = "debian"
