resource "google_compute_backend_service" "site" {
  for_each = toset(["shop", "blog"])
  name     = each.key
}

resource "google_compute_url_map" "main" {
  name            = "main"
  default_service = google_compute_backend_service.site["shop"].id

  dynamic "path_matcher" {
    for_each = google_compute_backend_service.site
    content {
      name            = path_matcher.key
      default_service = path_matcher.value.id
    }
  }
}
