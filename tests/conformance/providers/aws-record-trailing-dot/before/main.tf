resource "aws_route53_zone" "main" {
  name = "record-trailing-dot.example.com"
}

resource "aws_route53_record" "main" {
  zone_id = aws_route53_zone.main.zone_id
  name    = "www.record-trailing-dot.example.com"
  type    = "A"
  ttl     = 60
  records = ["192.0.2.1"]
}
