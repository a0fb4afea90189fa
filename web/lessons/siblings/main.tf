resource "acme_network" "site" {
  count = 3
}

# Four subnets in each network.
resource "acme_subnet" "tier" {
  count = 12

  network = element(
    acme_network.site[*].id,
    floor(count.index / 4),
  )
}
