resource "aws_db_parameter_group" "main" {
  name   = "parameter-group-family"
  family = "postgres15"
}
