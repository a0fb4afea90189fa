# A network, three servers and a load balancer,
# timed by the built-in AWS profile. See how much
# of the run more parallelism can save.
title = "Create an AWS web stack"

variant "default" {}

variant "two_at_a_time" {
  parallelism = 2
}
