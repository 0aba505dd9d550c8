//! Stat blocks.
