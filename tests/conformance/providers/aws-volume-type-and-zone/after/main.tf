resource "aws_ebs_volume" "main" {
  availability_zone = "us-east-1a"
  size              = 10
  type              = "gp3"
}

resource "aws_ebs_volume" "moved" {
  availability_zone = "us-east-1b"
  size              = 10
}
