//! Additions for the reducer, to be moved to their dialects.
