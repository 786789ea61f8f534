//! Debug information: a subprogram for each function, and a variable for some of its integers.

use mlir_hunt_ir::{Attribute, Module, Type};
use mlir_hunt_ops::llvm;

use crate::{attribute, functions};

const FILE: &str = "#llvm.di_file<\"program.mlir\" in \"\">";
/// For each block.
const MAX_VARIABLES: usize = 3;

pub fn describe(module: &mut Module, _: &str) {
    let before = module.clone();
    let unit = format!(
        "#llvm.di_compile_unit<id = distinct[2000]<>, sourceLanguage = DW_LANG_C, file = {FILE}, isOptimized = true, emissionKind = Full>"
    );
    for (function, number) in functions(module).zip(2001..) {
        let name = Attribute::string(function.symbol_name().unwrap_or_default());
        let subprogram = format!(
            "#llvm.di_subprogram<id = distinct[{number}]<>, compileUnit = {unit}, scope = {FILE}, name = {name}, file = {FILE}, \
             line = 1, subprogramFlags = \"Definition|Optimized\", type = #llvm.di_subroutine_type<types = #llvm.di_null_type>>"
        );
        function.location = Some(format!("fused<{subprogram}>[\"program.mlir\":1:1]").into());
        for block in function.blocks_mut() {
            let computed = block.ops.iter().enumerate().filter(|(_, op)| !op.operands.is_empty());
            let integers = computed.filter_map(|(position, op)| {
                let result = *op.results.first()?;
                let Type::Integer(width @ (8 | 16 | 32 | 64), _) = before.type_of(result) else {
                    return None;
                };
                Some((position, result, width))
            });
            for (position, value, width) in integers.rev().take(MAX_VARIABLES).collect::<Vec<_>>() {
                let ty = format!(
                    "#llvm.di_basic_type<tag = DW_TAG_base_type, name = \"i{width}\", sizeInBits = {width}, encoding = DW_ATE_signed>"
                );
                let variable = attribute!(
                    "#llvm.di_local_variable<scope = {subprogram}, name = \"v{}\", file = {FILE}, line = 1, type = {ty}>",
                    value.index()
                );
                let debug_value = llvm::DbgValue::build().value(value).var_info(variable);
                let debug_value = debug_value.location_expr(attribute!("#llvm.di_expression<>"));
                block.ops.insert(position + 1, debug_value.finish());
            }
        }
    }
}
