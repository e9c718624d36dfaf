# DNS asks over UDP, and falls back to TCP for long answers.
common = {
  ports = [
    "53",
    "53",
  ]
  protocols = [
    "UDP",
    "TCP",
  ]
}
