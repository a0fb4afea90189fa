//! A whole scenario in a URL fragment.
