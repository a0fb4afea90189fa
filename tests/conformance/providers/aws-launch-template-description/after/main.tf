resource "aws_launch_template" "main" {
  name        = "launch-template-description"
  image_id    = "ami-12c6146b"
  description = "two"
}

resource "aws_ssm_parameter" "main" {
  name  = "/launch-template-description"
  type  = "String"
  value = aws_launch_template.main.latest_version
}
