# Three etcd members. Two must be up to keep
# the quorum. A new image replaces all three.

variable "image" {
  default = "etcd-3.6"
}

resource "acme_network" "main" {
  cidr = "10.0.0.0/24"
}

resource "acme_vm" "etcd" {
  count = 3

  name    = "etcd-${count.index}"
  image   = var.image
  network = acme_network.main.id
}
