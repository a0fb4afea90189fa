resource "azurerm_resource_group" "team" {
  count    = 3
  name     = "team"
  location = "westeurope"
}
