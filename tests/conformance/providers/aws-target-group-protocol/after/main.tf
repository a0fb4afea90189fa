resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_lb_target_group" "main" {
  name     = "target-group-protocol"
  port     = 80
  protocol = "HTTPS"
  vpc_id   = aws_vpc.main.id
}
