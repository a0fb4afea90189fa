resource "aws_instance" "main" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
}

resource "aws_ssm_parameter" "main" {
  name  = "/instance-type-public-ip"
  type  = "String"
  value = aws_instance.main.public_ip
}
