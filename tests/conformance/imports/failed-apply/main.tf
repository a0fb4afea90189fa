resource "time_sleep" "network" {
  create_duration = "1200ms"
}

resource "terraform_data" "server" {
  count = 2
  input = time_sleep.network.id

  provisioner "local-exec" {
    command = "echo 'terraform_data.record[0]: Creation complete after 9s'; exit ${count.index}"
  }
}

resource "terraform_data" "record" {
  count = 2
  input = terraform_data.server[count.index].id
}
