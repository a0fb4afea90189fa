resource "aws_db_instance" "main" {
  identifier          = "database-grows"
  engine              = "postgres"
  instance_class      = "db.t4g.micro"
  allocated_storage   = 40
  username            = "app"
  password            = "not-a-real-password"
  skip_final_snapshot = true
}
