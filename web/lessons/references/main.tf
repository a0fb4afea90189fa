resource "acme_certificate" "shop" {
  domain = acme_app.shop.domain
}

resource "acme_app" "shop" {
  domain   = "shop.example.com"
  vm       = acme_vm.web.id
  database = acme_database.orders.id
}

resource "acme_vm" "web" {
  network = acme_network.main.id
}

resource "acme_database" "orders" {
  network = acme_network.main.id
}

resource "acme_network" "main" {
  cidr = "10.0.0.0/16"
}
