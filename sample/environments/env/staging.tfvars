environment  = "staging"
servers      = ["web-1", "web-2"]
machine_type = "e2-medium"
backup_days  = 7
