# These machines are cloned on the same host.
resource "acme_vm" "clone" {
  count = 3

  name = "clone-${count.index}"
}

resource "acme_record" "clone" {
  count = 3

  name    = acme_vm.clone[count.index].name
  address = acme_vm.clone[count.index].address
}
