//! The ops of `spirv` that the conversions make of kernels.

mod target;
mod types;

pub use self::target::*;
pub use self::types::Pointee;
use crate::kinds::*;
use crate::{Dialect, Drift};

pub const DIALECT: Dialect =
    Dialect { namespace: "spirv", ops: &[OPS], drift: &[&[Drift::Probe("%r = spirv.Constant 0 : i32")]] };

keywords! {
    Scope = "#spirv.scope<" { Workgroup = "Workgroup", Subgroup = "Subgroup" }
    GroupOperation = "#spirv.group_op<" { Reduce = "Reduce", ClusteredReduce = "ClusteredReduce" }
    ExecutionModeKind = "#spirv.execution_mode<" { LocalSize = "LocalSize" }
}

ops! {
    BitCount = "spirv.BitCount", Bitcast = "spirv.Bitcast", ConvertFToS = "spirv.ConvertFToS",
    ConvertFToU = "spirv.ConvertFToU", ConvertSToF = "spirv.ConvertSToF", ConvertUToF = "spirv.ConvertUToF",
    FConvert = "spirv.FConvert", FNegate = "spirv.FNegate", GlCeil = "spirv.GL.Ceil", GlFAbs = "spirv.GL.FAbs",
    GlFindUMsb = "spirv.GL.FindUMsb", GlFloor = "spirv.GL.Floor", GlSAbs = "spirv.GL.SAbs", IsInf = "spirv.IsInf",
    IsNan = "spirv.IsNan", LogicalNot = "spirv.LogicalNot", Not = "spirv.Not", SConvert = "spirv.SConvert",
    SNegate = "spirv.SNegate", UConvert = "spirv.UConvert" {
        traits(Pure)
        operands(operand: One)
    }
    BitwiseAnd = "spirv.BitwiseAnd", BitwiseOr = "spirv.BitwiseOr", BitwiseXor = "spirv.BitwiseXor",
    FAdd = "spirv.FAdd", FMul = "spirv.FMul", FOrdEqual = "spirv.FOrdEqual", FOrdNotEqual = "spirv.FOrdNotEqual",
    FUnordEqual = "spirv.FUnordEqual", FUnordNotEqual = "spirv.FUnordNotEqual", IAddCarry = "spirv.IAddCarry",
    IAdd = "spirv.IAdd", IEqual = "spirv.IEqual", IMul = "spirv.IMul", INotEqual = "spirv.INotEqual",
    LogicalAnd = "spirv.LogicalAnd", LogicalEqual = "spirv.LogicalEqual", LogicalNotEqual = "spirv.LogicalNotEqual",
    LogicalOr = "spirv.LogicalOr", SMulExtended = "spirv.SMulExtended", UMulExtended = "spirv.UMulExtended" {
        traits(Commutative, Pure)
        operands(lhs: One, rhs: One)
    }
    FDiv = "spirv.FDiv", FOrdGreaterThanEqual = "spirv.FOrdGreaterThanEqual",
    FOrdGreaterThan = "spirv.FOrdGreaterThan", FOrdLessThanEqual = "spirv.FOrdLessThanEqual",
    FOrdLessThan = "spirv.FOrdLessThan", FRem = "spirv.FRem", FSub = "spirv.FSub",
    FUnordGreaterThanEqual = "spirv.FUnordGreaterThanEqual", FUnordGreaterThan = "spirv.FUnordGreaterThan",
    FUnordLessThanEqual = "spirv.FUnordLessThanEqual", FUnordLessThan = "spirv.FUnordLessThan",
    GlFMax = "spirv.GL.FMax", GlFMin = "spirv.GL.FMin", GlSMax = "spirv.GL.SMax", GlSMin = "spirv.GL.SMin",
    GlUMax = "spirv.GL.UMax", GlUMin = "spirv.GL.UMin", ISub = "spirv.ISub", SDiv = "spirv.SDiv",
    SGreaterThanEqual = "spirv.SGreaterThanEqual", SGreaterThan = "spirv.SGreaterThan",
    SLessThanEqual = "spirv.SLessThanEqual", SLessThan = "spirv.SLessThan", SRem = "spirv.SRem",
    ShiftLeftLogical = "spirv.ShiftLeftLogical", ShiftRightArithmetic = "spirv.ShiftRightArithmetic",
    ShiftRightLogical = "spirv.ShiftRightLogical", UDiv = "spirv.UDiv",
    UGreaterThanEqual = "spirv.UGreaterThanEqual", UGreaterThan = "spirv.UGreaterThan",
    ULessThanEqual = "spirv.ULessThanEqual", ULessThan = "spirv.ULessThan", UMod = "spirv.UMod" {
        traits(Pure)
        operands(lhs: One, rhs: One)
    }
    AtomicAnd = "spirv.AtomicAnd", AtomicIAdd = "spirv.AtomicIAdd", AtomicOr = "spirv.AtomicOr",
    AtomicSMax = "spirv.AtomicSMax", AtomicSMin = "spirv.AtomicSMin", AtomicUMax = "spirv.AtomicUMax",
    AtomicUMin = "spirv.AtomicUMin", AtomicXor = "spirv.AtomicXor" as Atomic {
        operands(pointer: One, value: One)
    }
    GroupNonUniformBitwiseAnd = "spirv.GroupNonUniformBitwiseAnd",
    GroupNonUniformBitwiseOr = "spirv.GroupNonUniformBitwiseOr",
    GroupNonUniformBitwiseXor = "spirv.GroupNonUniformBitwiseXor",
    GroupNonUniformIAdd = "spirv.GroupNonUniformIAdd", GroupNonUniformIMul = "spirv.GroupNonUniformIMul",
    GroupNonUniformSMax = "spirv.GroupNonUniformSMax", GroupNonUniformSMin = "spirv.GroupNonUniformSMin",
    GroupNonUniformUMax = "spirv.GroupNonUniformUMax", GroupNonUniformUMin = "spirv.GroupNonUniformUMin" as GroupReduction {
        operands(value: One, cluster_size: Optional)
        properties(scope = "execution_scope": Scope, operation = "group_operation": GroupOperation)
    }
    GroupNonUniformShuffleDown = "spirv.GroupNonUniformShuffleDown",
    GroupNonUniformShuffle = "spirv.GroupNonUniformShuffle",
    GroupNonUniformShuffleUp = "spirv.GroupNonUniformShuffleUp",
    GroupNonUniformShuffleXor = "spirv.GroupNonUniformShuffleXor" as GroupShuffle {
        traits(Pure)
        operands(value: One, id: One)
    }
    AccessChain = "spirv.AccessChain" { traits(Pure) operands(base: One, indices: Variadic) }
    AddressOf = "spirv.mlir.addressof" { traits(Pure) properties(variable = "variable": FlatSymbol) }
    Branch = "spirv.Branch", Merge = "spirv.mlir.merge" { traits(Pure, Terminator) operands(target_operands: Variadic) }
    BranchConditional = "spirv.BranchConditional" {
        traits(Pure, Terminator)
        operands(condition: One, true_operands: Variadic, false_operands: Variadic)
    }
    CompositeConstruct = "spirv.CompositeConstruct" { traits(Pure) operands(constituents: Variadic) }
    CompositeExtract = "spirv.CompositeExtract" {
        traits(Pure)
        operands(composite: One)
        properties(indices = "indices": Integers)
    }
    CompositeInsert = "spirv.CompositeInsert" {
        traits(Pure)
        operands(object: One, composite: One)
        properties(indices = "indices": Integers)
    }
    Constant = "spirv.Constant" { traits(ConstantLike, Pure) properties(value = "value": Any) }
    ControlBarrier = "spirv.ControlBarrier" { properties(scope = "execution_scope": Scope) }
    EntryPoint = "spirv.EntryPoint" {}
    ExecutionMode = "spirv.ExecutionMode" {
        properties(function = "fn": FlatSymbol, mode = "execution_mode": ExecutionModeKind, values = "values": Integers)
    }
    Func = "spirv.func" { traits(AutomaticAllocationScope, IsolatedFromAbove, Symbol) regions(body) }
    FunctionCall = "spirv.FunctionCall" { operands(arguments: Variadic) properties(callee = "callee": FlatSymbol) }
    GlobalVariable = "spirv.GlobalVariable" {
        traits(Symbol)
        properties(
            binding = "binding": I32,
            descriptor_set = "descriptor_set": I32,
            built_in = "built_in": Text,
            initializer = "initializer": FlatSymbol
        )
    }
    Load = "spirv.Load" { operands(pointer: One) }
    Loop = "spirv.mlir.loop", Selection = "spirv.mlir.selection" as Structured { regions(body) }
    ModuleOp = "spirv.module" { traits(IsolatedFromAbove, NoTerminator, Symbol, SymbolTable) regions(body) }
    Return = "spirv.Return" { traits(Pure, Terminator) }
    ReturnValue = "spirv.ReturnValue" { traits(Pure, Terminator) operands(value: One) }
    Select = "spirv.Select" { traits(Pure) operands(condition: One, true_value: One, false_value: One) }
    Store = "spirv.Store" { operands(pointer: One, value: One) }
    Switch = "spirv.Switch" {
        traits(Pure, Terminator)
        operands(selector: One, default_operands: Variadic, target_operands: Variadic)
        properties(literals = "literals": Any, case_lengths = "case_operand_segments": I32Array)
    }
    Undef = "spirv.Undef" { traits(Pure) }
    Variable = "spirv.Variable" { operands(initializer: Optional) }
    VectorExtractDynamic = "spirv.VectorExtractDynamic" { traits(Pure) operands(vector: One, index: One) }
    VectorInsertDynamic = "spirv.VectorInsertDynamic" { traits(Pure) operands(vector: One, component: One, index: One) }
    VectorShuffle = "spirv.VectorShuffle" {
        traits(Pure)
        operands(first: One, second: One)
        properties(components = "components": Integers)
    }
}
