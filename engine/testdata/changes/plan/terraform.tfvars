disks = { data = 20 }
