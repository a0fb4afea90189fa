resource "acme_zone" "main" {
  name = "example.com"
}

resource "acme_record" "host" {
  count = 40

  zone = acme_zone.main.id
  name = "host-${count.index}"
}

# This provider has no rate limit.
resource "other_bucket" "logs" {
  count = 12

  name = "logs-${count.index}"
}
