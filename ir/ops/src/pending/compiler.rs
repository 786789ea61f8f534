//! Additions for the compiler, to be moved to their dialects.
