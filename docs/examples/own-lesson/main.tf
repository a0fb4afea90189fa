resource "acme_vm" "web" {
  count = 3
}
