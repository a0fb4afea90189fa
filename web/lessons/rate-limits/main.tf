# Quick, behind a rate limit.
resource "acme_record" "host" {
  count = 30

  name = "host-${count.index}"
}

# Slow, with no rate limit.
resource "other_vm" "worker" {
  count = 6

  name = "worker-${count.index}"
}
