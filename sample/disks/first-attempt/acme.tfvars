machines = {
  search = {
    disk_names = ["search-logs", "search-index", "search-backup"]
    disk_sizes = [50, 200, 50]
  }
}
