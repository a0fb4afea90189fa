# These are quick, but rate-limited.
resource "acme_record" "host" {
  count = 30

  name = "host-${count.index}"
}

# These are slow, with no rate limit.
resource "other_vm" "worker" {
  count = 6

  name = "worker-${count.index}"
}
