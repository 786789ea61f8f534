//! Each decoration goes where it is true, and stays away from a near miss.
//!
//! A program is in generic form. An op that must get the decoration has the attribute `{yes}`, and no other op may
//! change. `{yes = "text"}` also says what it must then have.

use mlir_hunt_decorator::decorate;
use mlir_hunt_ir::{Module, Op};
use mlir_hunt_ops::{OpExt, llvm};

fn decorated(options: &str, mut module: Module) -> Module {
    decorate(&mut module, &Vec::from_iter(options.split(' ').map(str::to_owned))).unwrap();
    module
}

#[track_caller]
fn check(options: &str, program: &str) {
    let before: Module = program.parse().unwrap();
    let after = decorated(options, before.clone());
    for (position, (old, new)) in before.ops().zip(after.ops()).enumerate() {
        let (properties, expected) = (new.properties.to_string(), old.attributes.get("yes"));
        let message = format!("op {position}, `{}` {properties}", old.name);
        assert_eq!(old.properties != new.properties, expected.is_some(), "{message}");
        assert!(properties.contains(expected.and_then(|it| it.as_str()).unwrap_or("")), "{message}");
    }
}

/// Its entry block has an argument of each type, and `%zero`, `%ten` and `%wide`, which is `%byte` as an `i32`.
fn function(name: &str, mark: &str, body: &str) -> String {
    format!(
        r#""llvm.func"() <{{sym_name = "{name}"}}> ({{
           ^entry(%bit: i1, %byte: i8, %int: i32, %float: f32, %pointer: !llvm.ptr):
             %zero = "llvm.mlir.constant"() <{{value = 0 : i32}}> : () -> i32
             %ten = "llvm.mlir.constant"() <{{value = 10 : i32}}> : () -> i32
             %wide = "llvm.zext"(%byte) : (i8) -> i32
             {body}
           }}) {mark} : () -> ()
        "#
    )
}

fn main_with(body: &str) -> String {
    function("main", "", body)
}

fn call(callee: &str, mark: &str) -> String {
    format!(
        r#""llvm.call"() <{{callee = @{callee}, operandSegmentSizes = array<i32: 0, 0>}}> {mark} : () -> ()"#
    )
}

fn cond_br(condition: &str, successors: &str, mark: &str) -> String {
    format!(
        r#""llvm.cond_br"({condition})[{successors}] <{{operandSegmentSizes = array<i32: 1, 0, 0>}}> {mark} : (i1) -> ()"#
    )
}

fn yes(text: &str) -> String {
    format!(r#"{{yes = "{text}"}}"#)
}

const RETURN: &str = r#""llvm.return"() : () -> ()"#;
const LOAD: &str = r#"%loaded = "llvm.load"(%pointer) <{ordering = 0 : i64}> : (!llvm.ptr) -> i32"#;
const STORE: &str = r#""llvm.store"(%int, %pointer) : (i32, !llvm.ptr) -> ()"#;
const ALLOCA: &str = r#"%slot = "llvm.alloca"(%ten) : (i32) -> !llvm.ptr"#;
const COROUTINE: &str = r#"%size = "llvm.intr.coro.size"() : () -> i64"#;

/// A loop of a header and a body. `mark` is for its back edge.
fn simple_loop(body: &str, mark: &str) -> String {
    let test = cond_br("%bit", "^body, ^exit", "");
    main_with(&format!(
        r#""llvm.br"()[^header] : () -> () ^header: {test} ^body: {body} "llvm.br"()[^header] {mark} : () -> () ^exit: {RETURN}"#
    ))
}

#[test]
fn hints_go_on_back_edges() {
    for (options, text) in [
        ("vectorize=8", "<vectorize = <disable = false, width = 8 : i32>>"),
        ("vectorize=predicated", "predicateEnable = true"),
        ("interleave=4", "interleave = <count = 4 : i32>"),
        ("unroll=full", "unroll = <full = true>"),
        ("unroll=false", "unroll = <disable = true>"),
        ("unroll-and-jam=2", "unrollAndJam = <disable = false, count = 2 : i32>"),
        ("licm=false", "licm = <disable = true"),
        ("distribute", "distribute = <disable = false>"),
        ("pipeline=2", "initiationinterval = 2"),
        ("peeled=1", "peeled = <count = 1 : i32>"),
        ("unswitch=false", "partialDisable = true"),
        ("must-progress unroll=9 unroll=2", "<unroll = <count = 2 : i32>, mustProgress = true>"),
    ] {
        check(options, &simple_loop("", &yes(text)).replace("f32", "i16"));
    }
}

#[test]
fn a_program_with_floats_is_not_vectorized() {
    check("vectorize=8", &simple_loop("", ""));
}

#[test]
fn a_hint_that_the_program_brought_stays() {
    check(
        "unroll=2",
        &simple_loop("", "<{loop_annotation = #llvm.loop_annotation<unroll = <full = true>>}>"),
    );
}

#[test]
fn accesses_are_parallel_in_a_loop_that_only_reads() {
    let marked_load = LOAD.replace("}> :", r#"}> {yes = "access_groups"} :"#);
    check("parallel-accesses", &simple_loop(&marked_load, &yes("parallelAccesses")));
    check("parallel-accesses", &simple_loop(&format!("{LOAD} {STORE}"), ""));
    check("parallel-accesses", &simple_loop(&format!("{LOAD} {}", call("f", "")), ""));
    check("parallel-accesses", &simple_loop(LOAD, "").replace("^body, ^exit", "^exit, ^exit"));
}

#[test]
fn weights_go_on_conditional_branches() {
    let branch = cond_br("%bit", "^a, ^b", &yes("branch_weights = array<i32: 7, 100>"));
    check(
        "branch-weights=7",
        &main_with(&format!(r#"{branch} ^a: "llvm.br"()[^b] : () -> () ^b: {RETURN}"#)),
    );
}

#[test]
fn overflow_flags_need_a_range_that_fits() {
    let body = r#"%signed = "llvm.sext"(%byte) : (i8) -> i32
        %0 = "llvm.mul"(%wide, %wide) {yes = "overflowFlags = 3"} : (i32, i32) -> i32
        %1 = "llvm.mul"(%0, %0) : (i32, i32) -> i32
        %2 = "llvm.sub"(%wide, %ten) {yes = "overflowFlags = 1"} : (i32, i32) -> i32
        %3 = "llvm.mul"(%signed, %signed) {yes = "overflowFlags = 1"} : (i32, i32) -> i32
        %4 = "llvm.add"(%wide, %int) : (i32, i32) -> i32
        %5 = "llvm.trunc"(%wide) : (i32) -> i8
        %6 = "llvm.trunc"(%signed) {yes = "overflowFlags = 1"} : (i32) -> i8
        %7 = "llvm.add"(%2, %ten) <{overflowFlags = 2 : i32}> {yes = "overflowFlags = 3"} : (i32, i32) -> i32
        %8 = "llvm.uitofp"(%wide) {yes = "nonNeg"} : (i32) -> f32
        %9 = "llvm.zext"(%signed) : (i32) -> i64"#;
    check("overflow", &main_with(body));
}

#[test]
fn a_comparison_bounds_a_value_only_on_its_true_edge() {
    let program = |predicate: llvm::ICmpPredicate, successors, mark| {
        main_with(&format!(
            r#"%less = "llvm.icmp"(%int, %ten) <{{predicate = {}}}> : (i32, i32) -> i1 {}
            ^a: %0 = "llvm.add"(%int, %ten) {mark} : (i32, i32) -> i32 {RETURN} ^b: {RETURN}"#,
            mlir_hunt_ops::Keyword::encode(predicate),
            cond_br("%less", successors, "")
        ))
    };
    check("overflow", &program(llvm::ICmpPredicate::Slt, "^a, ^b", "{yes}"));
    check("overflow", &program(llvm::ICmpPredicate::Slt, "^b, ^a", ""));
    check("overflow", &program(llvm::ICmpPredicate::Slt, "^a, ^a", ""));
    check("overflow", &program(llvm::ICmpPredicate::Sgt, "^a, ^b", ""));
}

#[test]
fn fast_math_flags_need_finite_operands_and_results() {
    let body = r#"%0 = "llvm.sitofp"(%int) : (i32) -> f32
        %1 = "llvm.fmul"(%0, %0) {yes = "<nnan, ninf>"} : (f32, f32) -> f32
        %2 = "llvm.fmul"(%1, %1) : (f32, f32) -> f32
        %3 = "llvm.fadd"(%0, %float) : (f32, f32) -> f32
        %4 = "llvm.fneg"(%1) {yes} : (f32) -> f32
        %5 = "llvm.fcmp"(%0, %4) {yes} : (f32, f32) -> i1
        %6 = "llvm.fcmp"(%0, %2) : (f32, f32) -> i1
        %half = "llvm.sitofp"(%int) : (i32) -> f16
        %7 = "llvm.fneg"(%half) : (f16) -> f16"#;
    check("fast-math", &main_with(body));
}

#[test]
fn a_result_gets_the_range_of_all_returns() {
    let returning = |op: &str, other: &str, mark: &str| {
        let returns =
            format!(r#""llvm.return"(%0) : (i32) -> () ^other: "llvm.return"({other}) : (i32) -> ()"#);
        check("ranges", &function("f", mark, &format!("%0 = {op} -> i32 {returns}")));
    };
    returning(r#""llvm.urem"(%int, %ten) : (i32, i32)"#, "%zero", &yes("<i32, 0, 10>"));
    returning(r#""llvm.and"(%int, %ten) : (i32, i32)"#, "%zero", &yes("<i32, 0, 11>"));
    returning(r#""llvm.sub"(%zero, %ten) : (i32, i32)"#, "%wide", &yes("<i32, -10, 256>"));
    returning(r#""llvm.select"(%bit, %ten, %wide) : (i1, i32, i32)"#, "%ten", &yes("<i32, 0, 256>"));
    returning(r#""llvm.urem"(%ten, %int) : (i32, i32)"#, "%zero", "");
    returning(r#""llvm.and"(%int, %ten) : (i32, i32)"#, "%int", "");
}

/// Accesses to a slot on the stack, to a global by way of a struct and as two types, and to what is not known.
fn accesses(on_stack: &str, in_global: &str) -> String {
    main_with(&format!(
        r#"{ALLOCA} {LOAD} {STORE}
        %element = "llvm.getelementptr"(%slot) : (!llvm.ptr) -> !llvm.ptr
        "llvm.store"(%int, %element) {on_stack} : (i32, !llvm.ptr) -> ()
        %global = "llvm.mlir.addressof"() <{{global_name = @g}}> : () -> !llvm.ptr
        %s0 = "llvm.mlir.poison"() : () -> !llvm.struct<(ptr, ptr)>
        %s1 = "llvm.insertvalue"(%s0, %global) <{{position = array<i64: 0>}}> : (!llvm.struct<(ptr, ptr)>, !llvm.ptr) -> !llvm.struct<(ptr, ptr)>
        %s2 = "llvm.insertvalue"(%s1, %pointer) <{{position = array<i64: 1>}}> : (!llvm.struct<(ptr, ptr)>, !llvm.ptr) -> !llvm.struct<(ptr, ptr)>
        %first = "llvm.extractvalue"(%s2) <{{position = array<i64: 0>}}> : (!llvm.struct<(ptr, ptr)>) -> !llvm.ptr
        %second = "llvm.extractvalue"(%s2) <{{position = array<i64: 1>}}> : (!llvm.struct<(ptr, ptr)>) -> !llvm.ptr
        %0 = "llvm.load"(%first) {in_global} : (!llvm.ptr) -> i32
        %1 = "llvm.load"(%global) {in_global} : (!llvm.ptr) -> f32
        %2 = "llvm.load"(%second) : (!llvm.ptr) -> i32
        %cycle = "llvm.getelementptr"(%cycle) : (!llvm.ptr) -> !llvm.ptr
        %3 = "llvm.load"(%cycle) : (!llvm.ptr) -> i32"#
    ))
}

#[test]
fn an_access_to_a_known_object_does_not_alias_the_others() {
    let apart_from = |object| yes(&format!(r#"noalias_scopes = [#llvm.alias_scope<id = \"object{object}\""#));
    check("alias-scopes", &accesses(&apart_from(1), &apart_from(0)));
}

#[test]
fn an_object_that_is_accessed_as_two_types_gets_no_tbaa() {
    check("tbaa", &accesses(&yes(r#"id = \"i32\""#), ""));
}

#[test]
fn memory_effects_are_for_functions_that_at_most_read() {
    for (body, mark) in [
        (r#"%0 = "llvm.intr.ctpop"(%int) : (i32) -> i32"#, yes("argMem = none")),
        (LOAD, yes("argMem = read")),
        (&LOAD.replace("0 : i64", "2 : i64"), String::new()),
        (STORE, String::new()),
        (&call("g", ""), String::new()),
        (COROUTINE, String::new()),
        (r#"%0 = "llvm.intr.stacksave"() : () -> !llvm.ptr"#, String::new()),
        (r#""llvm.intr.trap"() : () -> ()"#, String::new()),
        (r#""nvvm.barrier0"() : () -> ()"#, String::new()),
    ] {
        check("memory-effects", &function("f", &mark, &format!("{body} {RETURN}")));
    }
}

const DECLARATION: &str = r#""llvm.func"() <{sym_name = "declared"}> ({}) : () -> ()"#;

#[test]
fn main_coroutines_and_declarations_keep_their_linkage_and_inlining() {
    let others = [&main_with(RETURN), &function("coroutine", "", COROUTINE), DECLARATION].concat();
    for (option, text) in [
        ("linkage=internal", "#llvm.linkage<internal>"),
        ("comdat", "comdat = @mlir_hunt.comdat::@f"),
        ("inline=true", "always_inline"),
        ("inline=false", "no_inline"),
    ] {
        check(option, &(function("f", &yes(text), RETURN) + &others));
    }
    let globals = r#""llvm.mlir.global"() <{sym_name = "defined", value = 1 : i32}> ({}) {yes} : () -> ()
        "llvm.mlir.global"() <{sym_name = "external"}> ({}) : () -> ()"#;
    check("linkage=private", globals);
}

#[test]
fn a_local_symbol_loses_its_visibility() {
    let global =
        r#""llvm.mlir.global"() <{sym_name = "g", value = 1 : i32, visibility_ = 2 : i64}> ({}) : () -> ()"#;
    let function = function("f", "", RETURN).replacen("<{", "<{visibility_ = 1 : i64, ", 1);
    let module = decorated("linkage=internal", (function + global).parse().unwrap());
    assert!(!module.to_string().contains("visibility_"), "{module}");
}

#[test]
fn a_comdat_has_a_selector_for_each_of_its_functions() {
    let module = decorated("comdat", (function("f", "", RETURN) + &main_with(RETURN)).parse().unwrap());
    let table = module.symbol("mlir_hunt.comdat").unwrap();
    assert_eq!(Vec::from_iter(table.walk().skip(1).map(Op::symbol_name)), [Some("f")]);
}

#[test]
fn a_function_whose_address_is_taken_keeps_its_calling_convention() {
    let (fast, address) =
        (yes("cconv<fastcc>"), r#"%0 = "llvm.mlir.addressof"() <{global_name = @g}> : () -> !llvm.ptr"#);
    let main = main_with(&[&call("f", &fast), &call("g", ""), &call("declared", ""), address].concat());
    let program = [&function("f", &fast, RETURN), &function("g", "", RETURN), DECLARATION, &main].concat();
    check("calling-convention=fastcc", &program);
}

#[test]
fn a_caller_with_a_stack_makes_no_tail_calls() {
    check("tail-calls=tail", &main_with(&call("f", &yes("<tail>"))));
    for stack in [ALLOCA, COROUTINE] {
        check("tail-calls=tail", &main_with(&(call("f", "") + stack)));
        check("tail-calls=notail", &main_with(&(call("f", &yes("<notail>")) + stack)));
    }
}

#[test]
fn options_of_code_generation_go_on_every_function_with_a_body() {
    for (option, text) in [("frame-pointer=all", "framePointerKind"), ("target-features=avx", "-avx")] {
        check(option, &(function("main", &yes(text), RETURN) + DECLARATION));
    }
}

#[test]
fn debug_info_follows_computed_integers() {
    let body = r#"%0 = "llvm.trunc"(%int) : (i32) -> i7 %1 = "llvm.sitofp"(%int) : (i32) -> f32"#;
    let module = decorated("debug-info", (main_with(body) + DECLARATION).parse().unwrap());
    assert_eq!(Vec::from_iter(module.body().iter().map(|op| op.location.is_some())), [true, false]);
    let ops = Vec::from_iter(module.ops());
    let described = ops.windows(2).filter_map(|pair| Some((pair[0], pair[1].view::<llvm::DbgValue>()?)));
    let described = described.map(|(op, debug)| (&*op.name, op.results == [debug.value()]));
    assert_eq!(Vec::from_iter(described), [(llvm::ZExt::NAME, true)]);
}

#[test]
fn an_unknown_option_or_a_value_that_is_no_word_is_refused() {
    for option in ["unrol=2", "unroll=2>"] {
        let refusal = decorate(&mut Module::default(), &[option.to_owned()]);
        assert_eq!(refusal, Err(format!("there is no decoration `{option}`")));
    }
}

#[test]
fn a_malformed_op_never_panics() {
    let options = "must-progress parallel-accesses branch-weights=1 overflow fast-math ranges alias-scopes tbaa \
        memory-effects linkage=private comdat calling-convention=fastcc tail-calls=tail debug-info";
    for definition in mlir_hunt_ops::DIALECTS.iter().flat_map(|dialect| dialect.definitions()) {
        let name = definition.name;
        let body = format!(
            r#""{name}"(%int) : (i32) -> () %0 = "{name}"() : () -> i32 %1 = "llvm.load"(%0) : (i32) -> i32
            %2 = "llvm.add"(%0, %0) : (i32, i32) -> i32 "{name}"()[^next] : () -> () ^next:"#
        );
        decorated(options, function("f", "", &body).parse().unwrap());
    }
}
