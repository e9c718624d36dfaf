# What every customer shares.
zone    = "europe-west1-b"
network = "shared-vpc"
