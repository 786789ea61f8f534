//! A loop's private copies and reductions.

use std::ops::Range;

use mlir_hunt_ir::Value;

use super::places::{Place, Role};
use super::recipes::{OPERATORS, Recipe, has_recipes};
use super::{ACC_PRIVATES, ACC_REDUCTIONS};
use crate::Generator;
use crate::builder::is_float;
use crate::ordering::Mode;

/// A clause that gives each thread a copy.
pub struct Privatised {
    pub recipe: Recipe,
    pub result: Value,
    /// `None` for a temporary, which has these indices.
    pub original: Result<Place, Vec<Range<i64>>>,
}

fn is_whole(g: &Generator, place: &Place) -> bool {
    let ty = g.module.type_of(place.value);
    let sizes = ty.shaped().and_then(|shaped| shaped.fixed_sizes()).unwrap_or_default();
    has_recipes(ty)
        && place.prefix.is_empty()
        && place.dims.iter().zip(sizes).all(|(dim, size)| *dim == (0..size as i64))
}

/// `is_among_gangs` if the loop is shared out among gangs that have run redundantly so far.
pub fn choose_reduction(
    g: &mut Generator,
    is_among_gangs: bool,
    target: Option<&Place>,
) -> Option<Privatised> {
    /// Added to an operator's position, so that a reduction and atomics are never taken to commute.
    const REDUCING: usize = 100;
    let fresh = g.some_operator();
    let mode = Mode::Atomic(REDUCING + OPERATORS.iter().position(|&other| other == fresh)?);
    let fits = |g: &Generator, place: &Place| match place.role {
        _ if is_float(&g.element_type(place))
            || !is_whole(g, place)
            || target.is_some_and(|it| it.root == place.root) =>
        {
            false
        }
        _ if place.is_by_value => false,
        Role::Input => false,
        Role::Accumulator(_) => {
            (is_among_gangs || !g.is_redundant()) && g.may_access(place.root, Mode::Write)
        }
        _ if g.is_redundant() => is_among_gangs && place.is_shared && g.may_access(place.root, mode),
        _ => g.may_access(place.root, Mode::Write),
    };
    let is_awaited = |g: &Generator, place: &Place| fits(g, place) && place.role != Role::Mutable;
    let is_needed = target.is_none() && g.has(ACC_REDUCTIONS);
    let place = g
        .place_where(is_awaited)
        .or_else(|| (is_needed || g.tries(ACC_REDUCTIONS, 3)).then(|| g.place_where(fits))?)?;
    g.record_access(place.root, if place.is_shared && g.is_redundant() { mode } else { Mode::Write });
    let recipe =
        Recipe::Reduction(if let Role::Accumulator(operator) = place.role { operator } else { fresh });
    Some(Privatised { recipe, result: g.privatise(recipe, place.value, &[]), original: Ok(place) })
}

pub fn choose_privates(g: &mut Generator, taken: &[Option<&Place>]) -> Vec<Privatised> {
    let mut privatised = Vec::new();
    if g.tries(ACC_PRIVATES, 3) {
        let (variable, dims) = g.scratch();
        privatised.push(Privatised {
            recipe: Recipe::Private,
            result: g.privatise(Recipe::Private, variable, &[]),
            original: Err(dims),
        });
    }
    let fits = |g: &Generator, place: &Place| {
        g.may_read(place) && is_whole(g, place) && taken.iter().flatten().all(|it| it.root != place.root)
    };
    if let Some(place) = g.tries(ACC_PRIVATES, 6).then(|| g.place_where(fits)).flatten() {
        g.record_access(place.root, Mode::Read);
        let result = g.privatise(Recipe::Firstprivate, place.value, &[]);
        privatised.push(Privatised { recipe: Recipe::Firstprivate, result, original: Ok(place) });
    }
    privatised
}

/// Puts the copies in place of their variables.
pub fn enter_copies(g: &mut Generator, privatised: Vec<Privatised>) {
    for Privatised { recipe, result, original } in privatised {
        match original {
            Err(dims) => g.add_scratch(result, dims),
            Ok(original) => {
                g.scope.of.acc.places.retain(|place| place.root != original.root);
                let role = if let Recipe::Reduction(operator) = recipe {
                    Role::Accumulator(operator)
                } else {
                    Role::Input
                };
                let place = g.new_place(result, original.dims, role);
                let is_observed = place.is_observed && original.is_observed;
                g.scope.of.acc.places.push(Place { is_observed, ..place });
            }
        }
    }
}
