resource "aws_secretsmanager_secret" "main" {
  name = "secret-value"
}

resource "aws_secretsmanager_secret_version" "main" {
  secret_id     = aws_secretsmanager_secret.main.id
  secret_string = "one"
}
