# A cache goes between the web server and the database.
nodes = [
  "web",
  "cache",
  "db",
]
