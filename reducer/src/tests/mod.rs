//! Tests of single passes, on the inputs in `tests/passes`.
//!
//! Each file begins with names of passes. Under each name is a line for each [candidate](summary) that the pass makes
//! and that is smaller. `BLESS=1 cargo test` writes those lines, which are then to be read.

mod summary;
mod well_formed;

use std::path::{Path, PathBuf};

use itertools::Itertools;
use mlir_hunt_ir::Module;
use rustc_hash::FxHashMap;

use self::summary::summary;
use crate::analysis::Analysis;
use crate::edit::apply;
use crate::passes::{Pass, Phase, SCHEDULE};
use crate::size::Size;

struct Fixture {
    path: PathBuf,
    header: String,
    input: String,
    module: Module,
}

impl Fixture {
    fn all() -> Vec<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes");
        folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).sorted().map(Self::read).collect()
    }

    fn read(path: PathBuf) -> Self {
        let text = std::fs::read_to_string(&path).unwrap();
        let (header, input): (Vec<_>, Vec<_>) =
            text.split_inclusive('\n').partition(|it| it.starts_with("//"));
        Self { path, header: header.concat(), input: input.concat(), module: text.parse().unwrap() }
    }

    fn passes(&self) -> impl Iterator<Item = &'static Pass> {
        let names = self.header.lines().map(|line| &line["// ".len()..]).filter(|it| !it.starts_with(' '));
        names.map(|name| *SCHEDULE.iter().find(|pass| pass.name == name).expect(name))
    }

    fn candidates(&self, pass: &Pass) -> impl Iterator<Item = Module> {
        let edits = (pass.edits)(&Analysis::of(&self.module)).into_iter();
        let candidates = edits.filter_map(|edit| apply(&self.module, &[edit], &FxHashMap::default()));
        candidates.filter(|candidate| Size::of(candidate) < Size::of(&self.module))
    }
}

#[test]
fn each_pass_makes_the_candidates_that_its_files_list() {
    for fixture in Fixture::all() {
        let mut header = String::new();
        for pass in fixture.passes() {
            header += &format!("// {}\n", pass.name);
            let summaries = fixture.candidates(pass).map(|candidate| summary(&fixture.module, &candidate));
            header.extend(summaries.unique().map(|summary| format!("//   {summary}\n")));
        }
        if std::env::var_os("BLESS").is_some() {
            std::fs::write(&fixture.path, header + &fixture.input).unwrap();
        } else {
            assert!(header == fixture.header, "{} gives\n{header}", fixture.path.display());
        }
    }
}

#[test]
fn each_pass_has_a_file_that_it_makes_smaller() {
    let fixtures = Fixture::all();
    for pass in SCHEDULE.iter() {
        let mut own = fixtures.iter().filter(|fixture| fixture.passes().any(|it| it.name == pass.name));
        assert!(own.any(|fixture| fixture.candidates(pass).next().is_some()), "{}", pass.name);
    }
}

#[test]
fn several_cases_or_fields_go_together_as_they_do_one_after_another() {
    let rows =
        [("scf", "slots::drop_slots"), ("switches", "cases::drop_cases"), ("fields", "fields::drop_fields")];
    for (file, name) in rows {
        let fixture = Fixture::all().into_iter().find(|it| it.path.file_stem().unwrap() == file).unwrap();
        let pass = fixture.passes().find(|pass| pass.name == name).unwrap();
        let edits = |module: &Module| (pass.edits)(&Analysis::of(module));
        let applied = |module: &Module, edits: &[_]| apply(module, edits, &FxHashMap::default()).unwrap();
        let mut in_turn = fixture.module.clone();
        while let Some(last) = edits(&in_turn).pop() {
            in_turn = applied(&in_turn, &[last]);
        }
        let together = applied(&fixture.module, &edits(&fixture.module));
        assert_eq!(summary(&fixture.module, &together), summary(&fixture.module, &in_turn), "{name}");
    }
}

#[test]
fn an_operand_goes_with_its_parameter_alone_though_all_groups_are_as_long() {
    let module: Module = r#"
        "own.func"() <{function_type = (i32) -> (), sym_name = "f"}> : () -> ()
        %x, %i = "own.source"() : () -> (i32, index)
        "own.dispatch"(%x, %i, %i, %i, %i) <{entry = [@f], operandSegmentSizes = array<i32: 1, 1, 1, 1, 1>}>
            : (i32, index, index, index, index) -> ()"#
        .parse()
        .unwrap();
    let fixture = Fixture { path: PathBuf::new(), header: String::new(), input: String::new(), module };
    let pass = SCHEDULE.iter().find(|pass| pass.name == "operands::drop_with_some_companions").unwrap();
    let summaries = fixture.candidates(pass).map(|it| summary(&fixture.module, &it)).collect_vec();
    let wanted = "~own.func function_type=() -> (); ~own.dispatch(own.source x4)";
    assert!(summaries.iter().any(|it| it == wanted), "{summaries:#?}");
}

#[test]
fn the_passes_of_dialects_take_their_places_among_the_generic_ones() {
    let expected = [
        "erase::outer_ops",
        "constructs::drop_constructs",
        "erase::dead_ops",
        "kernels::drop_kernel_parameters",
        "erase::any_ops",
        "host::run_on_host",
        "constructs::serialise",
        "hoist::hoist_bodies",
    ];
    let names = Phase::Main.passes().map(|pass| pass.name).filter(|name| expected.contains(name));
    assert_eq!(names.collect_vec(), expected);
}
