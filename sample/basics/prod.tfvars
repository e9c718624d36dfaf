teams = ["web", "mobile"]
