variable "names" {
  default = ["api", "db", "web"]
}

resource "acme_vm" "host" {
  count = length(var.names)

  name = var.names[count.index]
}
