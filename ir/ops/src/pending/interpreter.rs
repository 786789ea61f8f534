//! Additions for the interpreter, to be moved to their dialects.
