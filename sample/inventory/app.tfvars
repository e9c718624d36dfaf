nodes = [
  "web",
  "db",
]
