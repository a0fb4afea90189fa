data "acme_image" "linux" {
  name = "linux"
}

resource "acme_vm" "node" {
  for_each = toset(["a"])
  image    = data.acme_image.linux.id
  password = sensitive("example")
  disk {
    size = 10
  }
}

resource "terraform_data" "inventory" {
  input = { id = acme_vm.node["a"].id, address = acme_vm.node["a"].network[0].address, disk = acme_vm.node["a"].disk[0].id }
}

resource "null_resource" "setup" {
  triggers = { inventory = terraform_data.inventory.id }
}
