resource "aws_lb_listener" "first" {
  load_balancer_arn = "load-balancer"
  port              = 80
  protocol          = "HTTP"

  default_action {
    type             = "forward"
    target_group_arn = "targets"
  }
}
