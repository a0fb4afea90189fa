# These are all on the same host.
resource "acme_vm" "clone" {
  count = 3

  name = "clone-${count.index}"
}

# These do not use that host.
resource "other_bucket" "logs" {
  count = 6

  name = "logs-${count.index}"
}
