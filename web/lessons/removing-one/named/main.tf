variable "names" {
  default = ["api", "db", "web"]
}

resource "acme_vm" "host" {
  for_each = toset(var.names)

  name = each.key
}
