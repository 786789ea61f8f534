//! What the declarations promise of any op.

use mlir_hunt_ir::{Module, Op, Type, Value};
use mlir_hunt_ops::gpu::{AnyLaunch, Launch, LaunchSizes};
use mlir_hunt_ops::{DIALECTS, OpExt, Trait, arith, memref, scf};

fn values<const N: usize>() -> [Value; N] {
    let mut module = Module::default();
    [(); N].map(|()| module.new_value(Type::Index))
}

fn parsed(op: &str) -> Op {
    let module: Module = format!("%x = \"x.value\"() : () -> index\n{op}").parse().unwrap();
    module.body()[1].clone()
}

#[test]
fn each_op_is_declared_once_and_in_its_own_dialect() {
    let mut names = std::collections::BTreeSet::new();
    for dialect in DIALECTS {
        for definition in dialect.definitions() {
            assert_eq!(Op::new(definition.name).dialect(), dialect.namespace);
            assert!(names.insert(definition.name), "{}", definition.name);
        }
    }
}

#[test]
fn operands_are_set_in_any_order() {
    let [value, buffer, row, column] = values();
    let mut op = memref::Store::build().indices(&[row, column]).value(value).memref(buffer).finish();
    assert_eq!(op.operands, [value, buffer, row, column]);
    memref::Store::edit(&mut op).unwrap().indices(&[column]).value(row);
    let store: memref::Store = op.view().unwrap();
    assert_eq!((store.value(), store.memref(), store.indices()), (row, buffer, &[column][..]));
}

#[test]
fn a_malformed_op_has_no_view() {
    for text in [
        r#""scf.for"(%x, %x) ({}) : (index, index) -> ()"#,
        r#""scf.for"(%x, %x, %x) : (index, index, index) -> ()"#,
        r#""scf.parallel"(%x) ({}) : (index) -> ()"#,
        r#""scf.parallel"(%x) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({}) : (index) -> ()"#,
        r#""scf.parallel"(%x) <{operandSegmentSizes = array<i32: 1, -1, 0, 0>}> ({}) : (index) -> ()"#,
    ] {
        let op = parsed(text);
        assert!(op.view::<scf::For>().is_none() && op.view::<scf::Parallel>().is_none(), "{text}");
        assert!(op.has(Trait::AutomaticAllocationScope));
    }
}

#[test]
fn an_edit_through_an_interface_keeps_the_further_operands() {
    let [size, token, argument] = values();
    let sizes = LaunchSizes { grid: [size; 3], block: [size; 3], cluster: None, dynamic_shared_memory: None };
    let mut op = mlir_hunt_ops::gpu::LaunchFunc::build().kernel_operands(&[argument]).sizes(sizes).finish();
    AnyLaunch::edit(&mut op).unwrap().async_dependencies(&[token]);
    let launch: mlir_hunt_ops::gpu::LaunchFunc = op.view().unwrap();
    assert_eq!((launch.async_dependencies(), launch.kernel_operands()), (&[token][..], &[argument][..]));
    assert_eq!(launch.sizes(), sizes);
    assert!(op.view::<Launch>().is_none());
}

#[test]
fn a_flag_that_only_another_version_has_is_not_taken_for_none() {
    let flags = |words: &str| {
        let text = format!(
            r#""arith.addi"(%x, %x) <{{overflowFlags = #arith.overflow<{words}>}}> : (index, index) -> ()"#
        );
        parsed(&text).view::<arith::AddI>().unwrap().overflow_flags()
    };
    assert!(flags("none").is_empty());
    assert!(flags("nsw, nuw").contains(arith::IntegerOverflowFlags::Nuw));
    assert!(!flags("later").is_empty() && !flags("later").contains(arith::IntegerOverflowFlags::Nsw));
}
