provider "aws" {
  region = "eu-west-1"

  default_tags {
    tags = { team = "web" }
  }
}

data "aws_ami" "linux" {
  most_recent = true
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_security_group" "web" {
  vpc_id = aws_vpc.main.id

  ingress {
    from_port   = 443
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = [aws_vpc.main.cidr_block]
  }
}

resource "aws_launch_template" "web" {
  image_id               = data.aws_ami.linux.id
  vpc_security_group_ids = [aws_security_group.web.id]
}

resource "aws_instance" "web" {
  count = 2
  tags  = { Name = "web-${count.index}", Tenancy = aws_vpc.main.instance_tenancy }

  launch_template {
    id      = aws_launch_template.web.id
    version = aws_launch_template.web.latest_version
  }

  root_block_device {
    volume_size = "20"
  }
}

resource "aws_route53_record" "web" {
  zone_id = "Z1"
  name    = "www.example.com."
  type    = "A"
  ttl     = 60
  records = aws_instance.web[*].private_ip
}

resource "azurerm_resource_group" "main" {
  name     = "main"
  location = "West Europe"
}

resource "azurerm_storage_account" "main" {
  name                     = "main"
  resource_group_name      = azurerm_resource_group.main.name
  location                 = azurerm_resource_group.main.location
  account_tier             = "Standard"
  account_replication_type = "LRS"
}

resource "google_compute_network" "main" {
  name = "main"
}

resource "google_compute_subnetwork" "main" {
  name          = "main"
  network       = google_compute_network.main.self_link
  ip_cidr_range = "10.1.0.0/24"
}

resource "random_password" "main" {
  length = 16
}
