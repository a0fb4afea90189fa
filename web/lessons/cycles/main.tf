resource "acme_network" "main" {}

resource "acme_group" "web" {
  network  = acme_network.main.id
  allow_to = acme_group.db.id
}

resource "acme_group" "db" {
  network    = acme_network.main.id
  allow_from = acme_group.web.id
}
