//! Affine maps and integer sets.

use std::fmt;

use itertools::Itertools;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AffineExpr {
    Dim(usize),
    Symbol(usize),
    Constant(i64),
    Binary(AffineOperator, Box<[AffineExpr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineOperator {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineMap {
    pub dims: usize,
    pub symbols: usize,
    pub results: Vec<AffineExpr>,
}

/// The points at which each result of `map` is zero, where its flag in `is_equality` is set, or else at least zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    pub map: AffineMap,
    pub is_equality: Vec<bool>,
}

impl AffineExpr {
    pub fn apply(self, operator: AffineOperator, right: Self) -> Self {
        Self::Binary(operator, Box::new([self, right]))
    }
}

impl AffineOperator {
    pub(crate) fn syntax(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Mul => "*",
            Self::Mod => "mod",
            Self::FloorDiv => "floordiv",
            Self::CeilDiv => "ceildiv",
        }
    }
}

impl AffineMap {
    fn write_inputs(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({})", (0..self.dims).map(AffineExpr::Dim).format(", "))?;
        if self.symbols > 0 {
            write!(f, "[{}]", (0..self.symbols).map(AffineExpr::Symbol).format(", "))?;
        }
        Ok(())
    }
}

impl fmt::Display for AffineExpr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dim(position) => write!(f, "d{position}"),
            Self::Symbol(position) => write!(f, "s{position}"),
            Self::Constant(value) => write!(f, "{value}"),
            Self::Binary(operator, sides) => write!(f, "({} {} {})", sides[0], operator.syntax(), sides[1]),
        }
    }
}

impl fmt::Display for AffineMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("affine_map<")?;
        self.write_inputs(f)?;
        write!(f, " -> ({})>", self.results.iter().format(", "))
    }
}

impl fmt::Display for IntegerSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("affine_set<")?;
        self.map.write_inputs(f)?;
        let constraints =
            self.map.results.iter().zip(&self.is_equality).format_with(", ", |(expr, &equal), f| {
                f(&format_args!("{expr} {} 0", if equal { "==" } else { ">=" }))
            });
        write!(f, " : ({constraints})>")
    }
}
