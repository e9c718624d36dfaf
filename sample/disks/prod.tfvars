# Production has its own network and a larger index.
network = "prod-vpc"
resized = {
  search-index = 500
}
