//! The functions of `math` whose accuracy the documentation leaves open.
//!
//! A run takes the value that libm gives. A program that has used one is run again with errors of about [`TOLERANCE`]
//! added, first all upwards, then all downwards, then in several mixtures. It has a result only if all runs agree. The
//! tolerance is hundreds of times the error of a library or of MLIR's polynomials, within a domain outside which values
//! are open: expansions in terms of other functions cancel or overflow there.

use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};

use mlir_hunt_ir::{FloatKind, Module};
use mlir_hunt_ops::{arith, math};

use crate::datum::{Datum, Scalar, Taint, sign_extend, width_of};
use crate::dialect::{DialectState, Rerun, Table};
use crate::dialects::arith::float::{check_fast_math, kind_of};
use crate::outcome::{Checked, Ending, Fault};
use crate::step::Step;
use crate::task::{Flow, Next};
use crate::world::World;

pub const OPS: Table = &[
    (math::Acos::NAME, |step| unary(step, NEAR, libm::acos)),
    (math::Acosh::NAME, |step| unary(step, NEAR, libm::acosh)),
    (math::Asin::NAME, |step| unary(step, NEAR, libm::asin)),
    (math::Asinh::NAME, |step| unary(step, NEAR, libm::asinh)),
    (math::Atan::NAME, |step| unary(step, FAR, libm::atan)),
    (math::Atanh::NAME, |step| unary(step, NEAR, libm::atanh)),
    (math::Cbrt::NAME, |step| unary(step, FAR, libm::cbrt)),
    (math::Cos::NAME, |step| unary(step, NEAR, libm::cos)),
    (math::Cosh::NAME, |step| unary(step, NEAR, libm::cosh)),
    (math::Erf::NAME, |step| unary(step, NEAR, libm::erf)),
    (math::Erfc::NAME, |step| unary(step, NEAR, libm::erfc)),
    (math::Exp::NAME, |step| unary(step, NEAR, libm::exp)),
    (math::Exp2::NAME, |step| unary(step, NEAR, libm::exp2)),
    (math::ExpM1::NAME, |step| unary(step, NEAR, libm::expm1)),
    (math::Log::NAME, |step| unary(step, FAR, libm::log)),
    (math::Log10::NAME, |step| unary(step, FAR, libm::log10)),
    (math::Log1p::NAME, |step| unary(step, FAR, libm::log1p)),
    (math::Log2::NAME, |step| unary(step, FAR, libm::log2)),
    (math::Rsqrt::NAME, |step| unary(step, FAR, |x| x.sqrt().recip())),
    (math::Sin::NAME, |step| unary(step, NEAR, libm::sin)),
    (math::Sinh::NAME, |step| unary(step, NEAR, libm::sinh)),
    // Near a pole, it magnifies the error of the cosine.
    (math::Tan::NAME, |step| {
        unary(step, NEAR, |x| if libm::cos(x).abs() < NEAR.recip() { f64::NAN } else { libm::tan(x) })
    }),
    (math::Tanh::NAME, |step| unary(step, NEAR, libm::tanh)),
    (math::Sincos::NAME, |step| {
        Ok(Flow::Results(vec![lanewise(step, NEAR, libm::sin)?, lanewise(step, NEAR, libm::cos)?]))
    }),
    (math::Atan2::NAME, |step| binary(step, libm::atan2)),
    (math::PowF::NAME, |step| binary(step, libm::pow)),
    (math::FPowI::NAME, integer_power),
];

/// Relative to the result, or absolute if that is less than 1.
const TOLERANCE: f64 = 1.0 / 4096.0;
/// The greatest arguments of a function.
const NEAR: f64 = 16.0;
const FAR: f64 = (1 << 20) as f64;
/// The least but for +0.
const LEAST: f64 = 1.0 / FAR;
const MIXTURES: u64 = 6;

#[derive(Clone, Copy, Default)]
enum Errors {
    #[default]
    None,
    /// With their sign.
    Uniform(f64),
    /// With a seed.
    Mixed(u64),
}

#[derive(Default)]
pub struct Approximations {
    errors: Errors,
    count: Cell<u64>,
}

impl DialectState for Approximations {
    type PerTask = ();
    type Facts = ();

    fn facts(&self, _: &Module, _: &Result<Ending, Fault>) {}
}

impl Approximations {
    /// Whether two numbers that differ may be equal in compiled code. No added error lands on that by chance.
    pub fn may_meet(&self, a: f64, b: f64) -> bool {
        self.count.get() > 0 && a != b && a.is_finite() && (a - b).abs() <= TOLERANCE * a.abs().max(1.0)
    }

    /// Between -1 and 1. Equal arguments get different errors, since only one of two ops may be folded.
    fn next_error(&self) -> f64 {
        let nth = self.count.replace(self.count.get() + 1);
        match self.errors {
            Errors::None => 0.0,
            Errors::Uniform(sign) => sign,
            Errors::Mixed(seed) => {
                // Each pair of runs errs both ways at every place.
                let mut hasher = DefaultHasher::new();
                (seed / 2, nth).hash(&mut hasher);
                let fraction = hasher.finish() as i64 as f64 / i64::MAX as f64;
                (fraction + fraction.signum()) / if seed.is_multiple_of(2) { 2.0 } else { -2.0 }
            }
        }
    }
}

pub fn other_errors(world: &World) -> Vec<Rerun> {
    let rerun = |errors| Rerun {
        configure: Box::new(move |world| world.state.math.errors = errors),
        message: "the result depends on how a function of `math` is approximated",
    };
    let all = [1.0, -1.0].map(Errors::Uniform).into_iter().chain((0..MIXTURES).map(Errors::Mixed));
    all.filter(|_| world.state.math.count.get() > 0).map(rerun).collect()
}

/// Narrower types have too few digits for any tolerance to tell an approximation from a fault.
fn approximate(step: &Step, kind: FloatKind, arguments: &[f64], greatest: f64, exact: f64) -> Scalar {
    let is_in_domain = |x: &f64| x.to_bits() == 0 || (LEAST..=greatest).contains(&x.abs());
    let is_in_range = exact.abs() < FAR.powi(4);
    check_fast_math(arith::fast_math_flags(step.op), arguments)?;
    if kind.width() < 32 || !is_in_range || !arguments.iter().all(is_in_domain) {
        return Err(Taint::UNSPECIFIED);
    }
    Ok(kind.encode(exact + step.world.state.math.next_error() * TOLERANCE * exact.abs().max(1.0)))
}

fn lanewise(step: &Step, greatest: f64, function: fn(f64) -> f64) -> Checked<Datum> {
    let kind = kind_of(step.result_type()?)?;
    step.map(|[bits]| {
        let x = kind.decode(bits);
        approximate(step, kind, &[x], greatest, function(x))
    })
}

fn unary<'m>(step: &Step<'_, 'm>, greatest: f64, function: fn(f64) -> f64) -> Next<'m> {
    lanewise(step, greatest, function).map(Flow::Result)
}

/// At the origin, neither an angle nor a power has a limit.
fn of_two(step: &Step, kind: FloatKind, [x, y]: [f64; 2], function: fn(f64, f64) -> f64) -> Scalar {
    approximate(step, kind, &[x, y], NEAR, if x == 0.0 && y == 0.0 { f64::NAN } else { function(x, y) })
}

fn binary<'m>(step: &Step<'_, 'm>, function: fn(f64, f64) -> f64) -> Next<'m> {
    let kind = kind_of(step.result_type()?)?;
    step.map(|bits| of_two(step, kind, bits.map(|bits| kind.decode(bits)), function)).map(Flow::Result)
}

fn integer_power<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let kind = kind_of(step.result_type()?)?;
    let width = width_of(step.type_of(step.view::<math::FPowI>()?.rhs()))?;
    step.map(|[base, power]| {
        of_two(step, kind, [kind.decode(base), sign_extend(power, width) as f64], libm::pow)
    })
    .map(Flow::Result)
}
