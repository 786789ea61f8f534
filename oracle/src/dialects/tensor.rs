//! `tensor`, with `linalg` and `vector` on it.

use std::collections::HashSet;

use mlir_hunt_ir::{Attribute, Block, Module, Op, Type, Value};
use mlir_hunt_ops::{OpExt, arith, bufferization, scf};

use super::{Dialect, Hunt};
use crate::Kind;
use crate::debatable::{OpenContract, has};

pub const DIALECT: Dialect = Dialect {
    hunt: Some(Hunt { about: "Tensors, linalg and vectors", is_default: true }),
    routes: route_files![
        "tensor",
        "tensor-async",
        "tensor-gpu",
        "tensor-gpu-transform",
        "tensor-transform",
        "tensor-unlowered"
    ],
    fragments: route_files!["bufferization", "bufferization-for-kernels"],
    feature_prefixes: &["linalg-", "packing-", "managed-"],
    open_contracts: OPEN_CONTRACTS,
    ..Dialect::EMPTY
};

const OPEN_CONTRACTS: &[OpenContract] = &[
    ("whether `arith.select` may choose between tensors of different sizes", |it, case| {
        let is_dynamic = |value: &Value| matches!(case.program.type_of(*value), Type::Tensor(it) if it.fixed_sizes().is_none());
        it.kind == Kind::WrongResult
            && has(case, |op| op.isa::<arith::Select>() && op.results.iter().any(is_dynamic))
    }),
    ("whether deallocation may clone a buffer whose layout no allocation has", |it, _| {
        (it.kind, &*it.pass) == (Kind::Rejected, "convert-bufferization-to-memref")
            && it.message.contains(bufferization::CloneBuffer::NAME)
    }),
];

impl crate::Route {
    /// A conversion folds each op before it lowers it, so a reference lowering would share the folders' faults. In this
    /// copy an op's first two operands are no constant tensors. Any further ones say how it works, and may have to be.
    pub(crate) fn with_constants_hidden(module: &Module) -> Module {
        let is_constant = |op: &&Op| {
            op.operands.is_empty()
                && op.all_attributes().any(|(_, it)| matches!(it, Attribute::Dense(_, Type::Tensor(_))))
        };
        let results = module.ops().filter(is_constant).flat_map(|op| &op.results).copied();
        let constants: HashSet<Value> =
            results.filter(|&it| matches!(module.type_of(it), Type::Tensor(_))).collect();
        let mut hidden = module.clone();
        let mut root = std::mem::replace(&mut hidden.root, Op::new(Module::ROOT_NAME));
        root.walk_blocks_mut(&mut |block| {
            for mut op in std::mem::take(&mut block.ops) {
                let is_lowered = !crate::meaning::is_interpretable(&op.name);
                for operand in
                    op.operands.iter_mut().take(2).filter(|it| is_lowered && constants.contains(it))
                {
                    let body = Block {
                        arguments: Vec::new(),
                        ops: vec![scf::Yield::build().yielded(&[*operand]).finish()],
                    };
                    *operand = hidden.new_value(module.type_of(*operand).clone());
                    block.ops.push(scf::ExecuteRegion::build().body(body).finish().with_results(&[*operand]));
                }
                block.ops.push(op);
            }
        });
        hidden.root = root;
        hidden
    }
}
