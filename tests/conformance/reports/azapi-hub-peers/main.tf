resource "azapi_resource" "peer" {
  for_each  = toset(["a", "b"])
  type      = "Microsoft.Network/virtualHubs/bgpConnections@2021-05-01"
  name      = each.key
  parent_id = "hub"
}
