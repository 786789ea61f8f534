//! `omp`, which is only lowered to and run. None of its ops is looked into.

use crate::{Dialect, Drift};

pub const DIALECT: Dialect = Dialect { namespace: "omp", ops: &[], drift: &[&[Drift::Probe("omp.barrier")]] };
