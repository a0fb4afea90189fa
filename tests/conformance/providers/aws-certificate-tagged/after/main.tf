resource "aws_acm_certificate" "main" {
  domain_name               = "certificate-tagged.example.com"
  subject_alternative_names = ["www.certificate-tagged.example.com"]
  validation_method         = "DNS"
  tags                      = { Team = "web" }
}
