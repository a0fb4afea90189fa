resource "azurerm_public_ip" "bastion" {
  name                = "bastion"
  location            = "westeurope"
  resource_group_name = "ops"
  allocation_method   = "Static"
  sku                 = "Basic"
}

resource "azurerm_network_interface" "bastion" {
  name                = "bastion"
  location            = "westeurope"
  resource_group_name = "ops"

  ip_configuration {
    name                          = "main"
    private_ip_address_allocation = "Dynamic"
    public_ip_address_id          = azurerm_public_ip.bastion.id
  }
}
