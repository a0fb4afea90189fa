# A network, servers and a load balancer, timed
# by the AWS profile. How much does parallelism
# save?
title = "Create an AWS web stack"

variant "default" {}

variant "two_at_a_time" {
  parallelism = 2
}
