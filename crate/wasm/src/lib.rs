//! The planground engine for browsers and Node.
