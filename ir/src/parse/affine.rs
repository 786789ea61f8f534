//! Affine maps and integer sets.

use super::{Parser, Result};
use crate::AffineOperator::{Add, CeilDiv, FloorDiv, Mod, Mul};
use crate::{AffineExpr, AffineMap, IntegerSet};

struct Inputs<'t> {
    dims: Vec<&'t str>,
    symbols: Vec<&'t str>,
}

impl Inputs<'_> {
    fn map_to(&self, results: Vec<AffineExpr>) -> AffineMap {
        AffineMap { dims: self.dims.len(), symbols: self.symbols.len(), results }
    }

    fn find(&self, name: &str) -> Option<AffineExpr> {
        let position = |names: &[&str]| names.iter().position(|known| *known == name);
        position(&self.dims).map(AffineExpr::Dim).or(position(&self.symbols).map(AffineExpr::Symbol))
    }
}

fn negated(expr: AffineExpr) -> AffineExpr {
    match expr {
        AffineExpr::Constant(value) => AffineExpr::Constant(value.wrapping_neg()),
        _ => expr.apply(Mul, AffineExpr::Constant(-1)),
    }
}

impl<'t> Parser<'t> {
    pub(super) fn affine_map(&mut self) -> Result<AffineMap> {
        let inputs = self.affine_inputs("->")?;
        let results = self.list(")", |parser| parser.sum(&inputs))?;
        self.expect(">")?;
        Ok(inputs.map_to(results))
    }

    pub(super) fn integer_set(&mut self) -> Result<IntegerSet> {
        let inputs = self.affine_inputs(":")?;
        let (results, is_equality) = self.list(")", |parser| parser.constraint(&inputs))?.into_iter().unzip();
        self.expect(">")?;
        Ok(IntegerSet { map: inputs.map_to(results), is_equality })
    }

    fn affine_inputs(&mut self, separator: &str) -> Result<Inputs<'t>> {
        self.expect("<")?;
        self.expect("(")?;
        let name = |parser: &mut Self| {
            Some(parser.word())
                .filter(|word| !word.is_empty())
                .map_or_else(|| parser.fail("expected a name"), Ok)
        };
        let dims = self.list(")", name)?;
        let symbols = if self.eat("[") { self.list("]", name)? } else { Vec::new() };
        self.expect(separator)?;
        self.expect("(")?;
        Ok(Inputs { dims, symbols })
    }

    fn constraint(&mut self, inputs: &Inputs) -> Result<(AffineExpr, bool)> {
        let left = self.sum(inputs)?;
        let Some(relation) = ["==", ">=", "<="].into_iter().find(|relation| self.eat(relation)) else {
            return self.fail("expected `==`, `>=` or `<=`");
        };
        let difference = match self.sum(inputs)? {
            AffineExpr::Constant(0) => left,
            right => left.apply(Add, negated(right)),
        };
        Ok((if relation == "<=" { negated(difference) } else { difference }, relation == "=="))
    }

    fn sum(&mut self, inputs: &Inputs) -> Result<AffineExpr> {
        self.nested(|parser| {
            let mut sum = parser.product(inputs)?;
            while let Some(sign) = ["+", "-"].into_iter().find(|sign| parser.eat(sign)) {
                parser.deepen()?;
                let term = parser.product(inputs)?;
                sum = sum.apply(Add, if sign == "-" { negated(term) } else { term });
            }
            Ok(sum)
        })
    }

    fn product(&mut self, inputs: &Inputs) -> Result<AffineExpr> {
        let mut product = self.factor(inputs)?;
        loop {
            let named =
                [Mod, FloorDiv, CeilDiv].into_iter().find(|operator| self.eat_word(operator.syntax()));
            let Some(operator) = named.or_else(|| self.eat("*").then_some(Mul)) else { return Ok(product) };
            self.deepen()?;
            product = product.apply(operator, self.factor(inputs)?);
        }
    }

    fn factor(&mut self, inputs: &Inputs) -> Result<AffineExpr> {
        if self.eat("-") {
            return self.nested(|parser| parser.factor(inputs)).map(negated);
        }
        if self.eat("(") {
            let inner = self.sum(inputs)?;
            return self.expect(")").map(|()| inner);
        }
        let start = self.offset;
        match self.word() {
            // Unsigned, so that the magnitude of the least integer fits.
            "" => Ok(AffineExpr::Constant(self.integer::<u64>()? as i64)),
            name => {
                inputs.find(name).map_or_else(|| self.fail_at(start, format!("`{name}` is not an input")), Ok)
            }
        }
    }
}
