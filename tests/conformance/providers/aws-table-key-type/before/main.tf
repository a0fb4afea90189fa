resource "aws_dynamodb_table" "main" {
  name         = "table-key-type"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "pk"
  attribute {
    name = "pk"
    type = "S"
  }
}
