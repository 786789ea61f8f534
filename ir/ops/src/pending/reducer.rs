//! Additions for the reducer, to be moved to their dialects.

use std::borrow::BorrowMut;
use std::ops::Range;

use mlir_hunt_ir::{Attribute, FunctionType, Op, Region, Type, Value};

use crate::asynchronous::{CreateGroup, RuntimeCreateGroup};
use crate::gpu::{AnyLaunch, Launch, LaunchArgument, LaunchSizes};
use crate::{Builder, OpExt, acc, affine, definition, scf};

// acc

/// The attributes of clauses and directives that have no operands. Each set means something only as a whole.
pub const OPTIONAL_ATTRIBUTES: [&[&str]; 9] = [
    &["collapse", "collapseDeviceType"],
    &["combined"],
    &["inclusiveUpperbound"],
    &["defaultAttr"],
    &["finalize"],
    &["ifPresent"],
    &[acc::ROUTINE_INFO],
    &[acc::DECLARE],
    &["bindStrName", "bindStrNameDeviceType"],
];

/// Where an atomic op has the operand of its `if` clause.
pub fn atomic_condition_position(op: &Op) -> Option<usize> {
    let is_atomic = op.isa::<acc::AtomicCapture>()
        || op.isa::<acc::AtomicRead>()
        || op.isa::<acc::AtomicUpdate>()
        || op.isa::<acc::AtomicWrite>();
    definition(is_atomic.then_some(&op.name)?)?.operand_range(op, "if_cond")?.next()
}

// affine and scf

fn entry_arguments(region: &Region) -> &[Value] {
    region.blocks.first().map_or(&[], |entry| &entry.arguments)
}

impl<'a> affine::For<'a> {
    /// One, unless the op is malformed.
    pub fn induction_variables(self) -> &'a [Value] {
        entry_arguments(self.body()).get(..1).unwrap_or_default()
    }
}

impl<'a> scf::For<'a> {
    /// One, unless the op is malformed.
    pub fn induction_variables(self) -> &'a [Value] {
        entry_arguments(self.body()).get(..1).unwrap_or_default()
    }
}

impl<'a> scf::Parallel<'a> {
    pub fn induction_variables(self) -> &'a [Value] {
        entry_arguments(self.body())
    }
}

// async

interfaces! {
    /// The creation of a group, before lowering or after it.
    AnyCreateGroup: CreateGroup, RuntimeCreateGroup { operands(size: One) }
}

// gpu

/// The attributes with which an id, a size or a kernel promises something of the sizes of its launch.
pub const SIZE_PROMISES: [&str; 4] =
    ["upper_bound", "known_block_size", "known_grid_size", "known_cluster_size"];

// gpu/launch.rs

impl AnyLaunch<'_> {
    /// Where the sizes of the grid and of a block lie among the operands.
    pub fn grid_and_block_positions(self) -> Range<usize> {
        let start = self.async_dependencies().len();
        start..start + 6
    }
}

impl LaunchSizes {
    /// Those of the ids and sizes that the body of a `gpu.launch` with these sizes takes.
    pub fn argument_types(self) -> Vec<Type> {
        vec![Type::Index; LaunchArgument::count(self.cluster.is_some())]
    }
}

impl<O: BorrowMut<Op>> Builder<Launch<'static>, O> {
    /// Adds them to a body whose arguments so far are its attributions.
    pub fn ids_and_sizes(mut self, arguments: &[Value]) -> Self {
        if let Some(entry) = self.op_mut().blocks_mut().next() {
            entry.arguments.splice(..0, arguments.iter().copied());
        }
        self
    }
}

// llvm

const FUNCTION_TYPE: &str = "!llvm.func<";

/// What `!llvm.func<result (input, input)>` says. `None` for another type, and for that of a variadic function.
pub fn llvm_signature(ty: &Type) -> Option<FunctionType> {
    let Type::Opaque(text) = ty else { return None };
    let mut depth = 0;
    let parts = text.strip_prefix(FUNCTION_TYPE)?.strip_suffix(")>")?.split(|next| {
        depth += i32::from(next == '<') - i32::from(next == '>');
        depth == 0 && "(,".contains(next)
    });
    // Within another of LLVM's types, they go without their prefix.
    let parse = |text: &str| {
        let parsed = text.parse::<Attribute>().or_else(|_| format!("!llvm.{text}").parse());
        parsed.ok()?.as_type().cloned()
    };
    let parts: Vec<&str> = parts.map(str::trim).filter(|part| !part.is_empty()).collect();
    let (result, inputs) = parts.split_first().filter(|_| parts.last() != Some(&"..."))?;
    let results = if result.ends_with("void") { Vec::new() } else { vec![parse(result)?] };
    Some(FunctionType { inputs: inputs.iter().map(|input| parse(input)).collect::<Option<_>>()?, results })
}

/// It has one result at most.
pub fn llvm_function_type(signature: &FunctionType) -> Type {
    let result = signature.results.first().map_or("void".to_owned(), Type::to_string);
    let inputs: Vec<String> = signature.inputs.iter().map(Type::to_string).collect();
    Type::opaque(&format!("{FUNCTION_TYPE}{result} ({})>", inputs.join(", ")))
}

// Each module below is a dialect's whole file.

pub mod linalg {
    //! `linalg`, of which reductions need no op.

    use crate::Dialect;

    pub const DIALECT: Dialect = Dialect { namespace: "linalg", ops: &[], drift: &[] };
}

pub mod spirv {
    //! The ops of `spirv` that reductions make or must know.

    use crate::Dialect;

    pub const DIALECT: Dialect = Dialect { namespace: "spirv", ops: &[OPS], drift: &[] };

    ops! {
        Branch = "spirv.Branch" { traits(Pure, Terminator) operands(target_operands: Variadic) }
        ModuleOp = "spirv.module" { traits(IsolatedFromAbove, NoTerminator, Symbol, SymbolTable) regions(body) }
    }
}

pub mod util {
    //! The one op of IREE's `util` that reductions make.

    use crate::Dialect;

    pub const DIALECT: Dialect = Dialect { namespace: "util", ops: &[OPS], drift: &[] };

    ops! {
        Return = "util.return" { traits(Pure, Terminator) operands(arguments: Variadic) }
    }
}

pub mod vm {
    //! The ops of IREE's `vm` that reductions make.

    use crate::Dialect;

    pub const DIALECT: Dialect = Dialect { namespace: "vm", ops: &[OPS], drift: &[] };

    ops! {
        Branch = "vm.br" { traits(Terminator) operands(dest_operands: Variadic) }
        Return = "vm.return" { traits(Terminator) operands(arguments: Variadic) }
    }
}
