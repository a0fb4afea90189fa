variable "image" {}

resource "terraform_data" "image" {
  input = var.image
}

resource "terraform_data" "worker" {
  count = 2

  lifecycle {
    replace_triggered_by = [terraform_data.image]
  }
}
