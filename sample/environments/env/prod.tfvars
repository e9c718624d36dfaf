environment  = "prod"
servers      = ["web-1", "web-2", "web-3"]
machine_type = "n2-standard-4"
disk_gb      = 100
backup_days  = 7
