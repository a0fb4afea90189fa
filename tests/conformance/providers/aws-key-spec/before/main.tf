resource "aws_kms_key" "main" {
}

resource "aws_kms_alias" "main" {
  name          = "alias/key-spec"
  target_key_id = aws_kms_key.main.key_id
}
