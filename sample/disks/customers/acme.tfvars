machines = {
  search = {
    size = "n2-standard-4"
    disk_names = [
      "search-logs",
      "search-index",
      "search-backup",
    ]
    disk_sizes = [50, 200, 50]
    disk_types = ["pd-standard", "pd-ssd", "pd-standard"]
  }
  queue = {
    size       = "e2-small"
    disk_names = ["queue-spool"]
    disk_sizes = [50]
    disk_types = ["pd-balanced"]
  }
}
