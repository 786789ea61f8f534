//! Additions for the generator, to be moved to their dialects.
