resource "aws_efs_file_system" "main" {
  performance_mode = "maxIO"
}
