resource "acme_network" "main" {
  cidr = "10.0.0.0/16"
}

resource "acme_subnet" "app" {
  network = acme_network.main.id
}

resource "acme_disk" "data" {
  zone = acme_subnet.app.zone
}

resource "acme_vm" "app" {
  subnet = acme_subnet.app.id
  disk   = acme_disk.data.id
}

resource "acme_alarm" "cpu" {
  vm = acme_vm.app.id
}
