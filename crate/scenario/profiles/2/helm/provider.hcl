# The helm provider. Whatever `assumed` lists has no source. Paths are in hashicorp/terraform-provider-helm.

# Each release gets a Kubernetes client of its own, so releases share no rate limit.
simulate "provider.helm" {
  latency = { median = "20s", p95 = "90s" }
  read    = { median = "1s", p95 = "3s" }
  assumed = ["latency", "read"]
  source  = "helm/kubeconfig.go"
}

simulate "helm_release" {
  when         = try(self.upgrade_install, false) != true && try(self.replace, false) != true
  unique       = ["name", "namespace"]
  unique_error = "cannot re-use a name that is still in use"
  source       = "helm/resource_helm_release.go"
}

# Helm waits this long for the chart's objects to become ready.
simulate "helm_release" {
  when             = try(self.wait, true) || try(self.atomic, false)
  timeout_argument = "timeout"
  source           = "helm/resource_helm_release.go"
}

# Without `wait`, Helm only hands the chart's objects to the cluster.
simulate "helm_release" {
  when    = !try(self.wait, true) && !try(self.atomic, false)
  latency = { median = "3s", p95 = "10s" }
  read    = { median = "1s", p95 = "3s" }
  assumed = ["latency", "read"]
}
