machines = {
  search = {
    size       = "n2-standard-2"
    disk_names = ["search-logs", "search-index"]
    disk_sizes = [20, 100]
    disk_types = ["pd-standard", "pd-balanced"]
  }
  db = {
    size       = "n2-highmem-4"
    disk_names = ["db-data", "db-wal"]
    disk_sizes = [400, 100]
    disk_types = ["pd-ssd", "pd-ssd"]
  }
}
