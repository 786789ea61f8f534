//! The ops of `llvm` that are interpreted, decorated, reduced or looked for, with the attributes that matter to that.

mod interfaces;
mod types;

pub use self::interfaces::*;
pub use self::types::{function_type, has_pointer, signature_of};
use crate::Dialect;
use crate::kinds::*;

pub const DIALECT: Dialect = Dialect { namespace: "llvm", ops: &[OPS], drift: &[] };

keywords! {
    ComdatKind {
        Any = "any", ExactMatch = "exactmatch", Largest = "largest", NoDeduplicate = "nodeduplicate",
        SameSize = "samesize"
    }
    FastmathFlags = "#llvm.fastmath<" {
        Nnan = "nnan", Ninf = "ninf", Nsz = "nsz", Arcp = "arcp", Contract = "contract", Afn = "afn",
        Reassoc = "reassoc", Fast = "fast"
    }
    FCmpPredicate {
        False = "_false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one",
        Ord = "ord", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une",
        Uno = "uno", True = "_true"
    }
    ICmpPredicate {
        Eq = "eq", Ne = "ne", Slt = "slt", Sle = "sle", Sgt = "sgt", Sge = "sge", Ult = "ult", Ule = "ule",
        Ugt = "ugt", Uge = "uge"
    }
}

ops! {
    Add = "llvm.add", Mul = "llvm.mul" {
        traits(Commutative, Pure)
        operands(lhs: One, rhs: One)
        properties(overflow_flags = "overflowFlags": Any)
    }
    Alloca = "llvm.alloca" { operands(array_size: One) properties(alignment = "alignment": I64) }
    And = "llvm.and", URem = "llvm.urem", XOr = "llvm.xor" { traits(Pure) operands(lhs: One, rhs: One) }
    AShr = "llvm.ashr", LShr = "llvm.lshr" {
        traits(Pure)
        operands(lhs: One, rhs: One)
        properties(is_exact = "isExact": Unit)
    }
    AtomicRMW = "llvm.atomicrmw" {
        operands(ptr: One, val: One)
        properties(
            ordering = "ordering": Any, alignment = "alignment": I64, access_groups = "access_groups": Array,
            alias_scopes = "alias_scopes": Array, noalias_scopes = "noalias_scopes": Array,
            tbaa = "tbaa": Array
        )
    }
    Br = "llvm.br" {
        traits(Pure, Terminator)
        operands(dest_operands: Variadic)
        properties(loop_annotation = "loop_annotation": Any)
    }
    Call = "llvm.call" {
        operands(callee_operands: Variadic, op_bundle_operands: Variadic)
        properties(
            callee = "callee": FlatSymbol, fastmath_flags = "fastmathFlags": Any, cconv = "CConv": Any,
            tail_call_kind = "TailCallKind": Any, memory_effects = "memory_effects": Any,
            no_unwind = "no_unwind": Unit, will_return = "will_return": Unit, no_inline = "no_inline": Unit,
            always_inline = "always_inline": Unit, access_groups = "access_groups": Array,
            alias_scopes = "alias_scopes": Array, noalias_scopes = "noalias_scopes": Array,
            tbaa = "tbaa": Array
        )
    }
    CallIntrinsic = "llvm.call_intrinsic" { operands(args: Variadic, op_bundle_operands: Variadic) }
    InlineAsm = "llvm.inline_asm" { operands(arguments: Variadic) }
    AtomicCmpXchg = "llvm.cmpxchg" {
        operands(ptr: One, cmp: One, val: One)
        properties(
            alignment = "alignment": I64, weak = "weak": Unit, access_groups = "access_groups": Array,
            alias_scopes = "alias_scopes": Array, noalias_scopes = "noalias_scopes": Array,
            tbaa = "tbaa": Array
        )
    }
    Comdat = "llvm.comdat" {
        traits(NoTerminator, Symbol, SymbolTable)
        properties(sym_name = "sym_name": Text)
        regions(body)
    }
    ComdatSelector = "llvm.comdat_selector" {
        traits(Symbol)
        properties(sym_name = "sym_name": Text, comdat = "comdat": Any)
    }
    CondBr = "llvm.cond_br" {
        traits(Pure, Terminator)
        operands(condition: One, true_dest_operands: Variadic, false_dest_operands: Variadic)
        properties(loop_annotation = "loop_annotation": Any, branch_weights = "branch_weights": Any)
    }
    ExtractValue = "llvm.extractvalue" {
        traits(Pure)
        operands(container: One)
        properties(position = "position": I64Array)
    }
    FAdd = "llvm.fadd", FMul = "llvm.fmul", FSub = "llvm.fsub" {
        traits(Pure)
        operands(lhs: One, rhs: One)
        properties(fastmath_flags = "fastmathFlags": Any)
    }
    FCmp = "llvm.fcmp" {
        traits(Pure)
        operands(lhs: One, rhs: One)
        properties(predicate = "predicate": FCmpPredicate, fastmath_flags = "fastmathFlags": Any)
    }
    Fence = "llvm.fence" { properties(ordering = "ordering": Any) }
    FNeg = "llvm.fneg" {
        traits(Pure)
        operands(operand: One)
        properties(fastmath_flags = "fastmathFlags": Any)
    }
    FPExt = "llvm.fpext", SExt = "llvm.sext", SIToFP = "llvm.sitofp" { traits(Pure) operands(arg: One) }
    Func = "llvm.func" {
        traits(AutomaticAllocationScope, IsolatedFromAbove, Symbol)
        properties(
            sym_name = "sym_name": Text, sym_visibility = "sym_visibility": Text,
            function_type = "function_type": AnyType, linkage = "linkage": Any, cconv = "CConv": Any,
            comdat = "comdat": SymbolPath, memory_effects = "memory_effects": Any,
            alignment = "alignment": I64, frame_pointer = "frame_pointer": Any,
            target_features = "target_features": Any, no_inline = "no_inline": Unit,
            always_inline = "always_inline": Unit, no_unwind = "no_unwind": Unit,
            visibility = "visibility_": Any, will_return = "will_return": Unit, res_attrs = "res_attrs": Any
        )
        regions(body)
    }
    GEP = "llvm.getelementptr" { traits(Pure) operands(base: One, dynamic_indices: Variadic) }
    ICmp = "llvm.icmp" {
        traits(Pure)
        operands(lhs: One, rhs: One)
        properties(predicate = "predicate": ICmpPredicate)
    }
    InsertValue = "llvm.insertvalue" {
        traits(Pure)
        operands(container: One, value: One)
        properties(position = "position": I64Array)
    }
    DbgValue = "llvm.intr.dbg.value" {
        operands(value: One)
        properties(var_info = "varInfo": Any, location_expr = "locationExpr": Any)
    }
    VectorReduceSmax = "llvm.intr.vector.reduce.smax", VectorReduceUmax = "llvm.intr.vector.reduce.umax" {
        traits(Pure)
        operands(input: One)
    }
    Invoke = "llvm.invoke" {
        traits(Terminator)
        operands(
            callee_operands: Variadic, normal_dest_operands: Variadic, unwind_dest_operands: Variadic,
            op_bundle_operands: Variadic
        )
        properties(callee = "callee": FlatSymbol, cconv = "CConv": Any)
    }
    Load = "llvm.load" {
        operands(addr: One)
        properties(
            alignment = "alignment": I64, invariant = "invariant": Unit, ordering = "ordering": Any,
            access_groups = "access_groups": Array, alias_scopes = "alias_scopes": Array,
            noalias_scopes = "noalias_scopes": Array, tbaa = "tbaa": Array
        )
    }
    AddressOf = "llvm.mlir.addressof" {
        traits(ConstantLike, Pure)
        properties(global_name = "global_name": FlatSymbol)
    }
    Constant = "llvm.mlir.constant" { traits(ConstantLike, Pure) properties(value = "value": Any) }
    Global = "llvm.mlir.global" {
        traits(IsolatedFromAbove, Symbol)
        properties(
            constant = "constant": Unit, sym_name = "sym_name": Text, linkage = "linkage": Any,
            value = "value": Any, alignment = "alignment": I64, comdat = "comdat": SymbolPath,
            visibility = "visibility_": Any
        )
        regions(initializer)
    }
    GlobalCtors = "llvm.mlir.global_ctors", GlobalDtors = "llvm.mlir.global_dtors" {
        properties(data = "data": Array)
    }
    Or = "llvm.or" {
        traits(Pure)
        operands(lhs: One, rhs: One)
        properties(is_disjoint = "isDisjoint": Unit)
    }
    Poison = "llvm.mlir.poison", Undef = "llvm.mlir.undef", Zero = "llvm.mlir.zero" {
        traits(ConstantLike, Pure)
    }
    Resume = "llvm.resume" { traits(Terminator) operands(value: One) }
    Return = "llvm.return" { traits(Pure, Terminator) operands(arg: Optional) }
    SDiv = "llvm.sdiv", UDiv = "llvm.udiv" {
        operands(lhs: One, rhs: One)
        properties(is_exact = "isExact": Unit)
    }
    Select = "llvm.select" {
        traits(Pure)
        operands(condition: One, true_value: One, false_value: One)
        properties(fastmath_flags = "fastmathFlags": Any)
    }
    SMax = "llvm.intr.smax", SMin = "llvm.intr.smin", UMax = "llvm.intr.umax", UMin = "llvm.intr.umin" {
        traits(Pure)
        operands(a: One, b: One)
    }
    SRem = "llvm.srem" { operands(lhs: One, rhs: One) }
    Store = "llvm.store" {
        operands(value: One, addr: One)
        properties(
            alignment = "alignment": I64, ordering = "ordering": Any, access_groups = "access_groups": Array,
            alias_scopes = "alias_scopes": Array, noalias_scopes = "noalias_scopes": Array,
            tbaa = "tbaa": Array
        )
    }
    Shl = "llvm.shl", Sub = "llvm.sub" {
        traits(Pure)
        operands(lhs: One, rhs: One)
        properties(overflow_flags = "overflowFlags": Any)
    }
    Switch = "llvm.switch" {
        traits(Pure, Terminator)
        operands(value: One, default_operands: Variadic, case_operands: Variadic)
        properties(
            case_values = "case_values": Any, case_operand_segments = "case_operand_segments": I32Array
        )
    }
    Trunc = "llvm.trunc" { traits(Pure) operands(arg: One) properties(overflow_flags = "overflowFlags": Any) }
    UIToFP = "llvm.uitofp", ZExt = "llvm.zext" {
        traits(Pure)
        operands(arg: One)
        properties(non_neg = "nonNeg": Unit)
    }
    Unreachable = "llvm.unreachable" { traits(Terminator) }
}
