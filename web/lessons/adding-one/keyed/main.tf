variable "size" {
  default = 4
}

resource "acme_disk" "data" {
  count = var.size
}

resource "acme_backup" "daily" {
  for_each = toset(acme_disk.data[*].id)

  disk = each.key
}
