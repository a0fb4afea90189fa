resource "null_resource" "record" {
  count = 8

  provisioner "local-exec" {
    command = count.index < 5 ? "sleep 2" : "echo 'api error ThrottlingException'; exit 1"
  }
}

resource "terraform_data" "throttling_settings" {
  provisioner "local-exec" {
    command = "echo 'no such file'; exit 1"
  }
}
