before {}

apply "destroy" {
  destroy = true
}

apply "again" {}
