resource "aws_route53_zone" "main" {
  name = "certificate-domains-known.example.com"
}

resource "aws_acm_certificate" "main" {
  domain_name               = "certificate-domains-known.example.com"
  subject_alternative_names = ["www.certificate-domains-known.example.com"]
  validation_method         = "DNS"
}

resource "aws_route53_record" "main" {
  for_each = { for option in aws_acm_certificate.main.domain_validation_options : option.domain_name => option }
  zone_id  = aws_route53_zone.main.zone_id
  name     = each.value.resource_record_name
  type     = each.value.resource_record_type
  ttl      = 60
  records  = [each.value.resource_record_value]
}
