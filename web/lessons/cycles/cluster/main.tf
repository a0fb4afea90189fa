resource "acme_vm" "node" {
  count = 3

  depends_on = [acme_vm.node[0]]
}
