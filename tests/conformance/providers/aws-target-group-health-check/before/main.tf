resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_lb_target_group" "main" {
  name     = "target-group-health-check"
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.main.id
}
