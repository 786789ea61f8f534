//! `index`.

use mlir_hunt_ir::Type;
use mlir_hunt_ops::{Keyword, index};

use crate::Generator;
use crate::dialect::Dialect;
use crate::dialects::arith::{division_operands, shift_by};
use crate::production::{Production, anywhere};

features! {
    INDEX_OPS = "index-ops", 4 in 8;
}

const PRODUCTIONS: &[Production] = &[anywhere(INDEX_OPS, 4, any)];

pub const DIALECT: Dialect = Dialect { features: FEATURES, productions: PRODUCTIONS, ..Dialect::EMPTY };

fn any(g: &mut Generator) -> Option<()> {
    let result = match g.below(6) {
        0..=1 => {
            let (name, operands) = (
                g.pick(&[
                    index::Add::NAME,
                    index::Sub::NAME,
                    index::Mul::NAME,
                    index::And::NAME,
                    index::Or::NAME,
                    index::XOr::NAME,
                    index::MaxS::NAME,
                    index::MaxU::NAME,
                    index::MinS::NAME,
                    index::MinU::NAME,
                ]),
                g.pair(&Type::Index),
            );
            g.compute(name, &operands)
        }
        2 => {
            let (name, is_signed) = g.pick(&[
                (index::DivS::NAME, true),
                (index::DivU::NAME, false),
                (index::RemS::NAME, true),
                (index::RemU::NAME, false),
                (index::CeilDivS::NAME, true),
                (index::CeilDivU::NAME, false),
                (index::FloorDivS::NAME, true),
            ]);
            let operands = division_operands(g, &Type::Index, is_signed);
            g.compute(name, &operands)
        }
        3 => {
            let name = g.pick(&[index::Shl::NAME, index::ShrS::NAME, index::ShrU::NAME]);
            return shift_by(g, name, &Type::Index);
        }
        4 => {
            let (predicate, [lhs, rhs]) = (g.pick(index::IndexCmpPredicate::ALL), g.pair(&Type::Index));
            g.emit_one(index::Cmp::build().pred(predicate).lhs(lhs).rhs(rhs), &Type::I1)
        }
        _ => {
            let integer = g.type_where(|ty| matches!(ty, Type::Integer(..)))?;
            let (from, to) = if g.one_in(2) { (integer, Type::Index) } else { (Type::Index, integer) };
            let (name, operand) = (g.pick(&[index::CastS::NAME, index::CastU::NAME]), g.value(&from));
            g.convert(name, &[operand], &to)
        }
    };
    g.define(result)
}
