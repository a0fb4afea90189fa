resource "aws_kms_key" "main" {
  customer_master_key_spec = "RSA_2048"
}

resource "aws_kms_alias" "main" {
  name          = "alias/key-spec"
  target_key_id = aws_kms_key.main.key_id
}
