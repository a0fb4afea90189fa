resource "aws_cognito_user_pool" "main" {
  name = "user-pool-sign-in"
}

resource "aws_cognito_user_pool_client" "main" {
  name         = "user-pool-sign-in"
  user_pool_id = aws_cognito_user_pool.main.id
}
