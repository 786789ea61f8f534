//! `omp`, which is translated as it is, and runs on the checking runtime.

use super::Dialect;

pub const DIALECT: Dialect = Dialect { is_executable: |name| name.starts_with("omp."), ..Dialect::EMPTY };
