resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_security_group" "main" {
  name   = "group-rules-left-out"
  vpc_id = aws_vpc.main.id
}
