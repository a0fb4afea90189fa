//! Scenarios, provider profiles, links and imports for planground.
