//! What is checked before a reduction, so that it does not chase nothing. It also finds which split of the file the
//! test is after, and in which syntax.

use std::time::{Duration, Instant};

use mlir_hunt_ir::Module;
use mlir_hunt_oracle::{self as oracle, Source, Syntax};

use crate::process::Run;
use crate::tester::{Rendering, Tester};
use crate::{Error, Note, Test};

/// Unless the user gives a limit, a test gets this many times as long as the first one took, or else the least.
const TIMEOUT_FACTOR: u32 = 10;
const LEAST_TIMEOUT: Duration = Duration::from_secs(10);
/// A test that is quicker than this is asked about the input once more.
const CHEAP_TEST: Duration = Duration::from_secs(2);

pub struct Start {
    pub module: Module,
    pub rendering: Rendering,
    /// What the test accepted.
    pub file: Vec<u8>,
    /// How long that took.
    pub took: Duration,
}

pub enum Beginning {
    Module(Box<Start>),
    /// With why the input cannot be read, unless it can and only printing it again loses the fault.
    Text(Option<oracle::Error>),
}

pub fn find(tester: &mut Tester, input: &[u8]) -> Result<Beginning, Error> {
    let mut splits = Source::split(input).peekable();
    let is_split = splits.peek().is_some_and(|split| split.first_line.is_some());
    let only = if is_split { None } else { splits.next().map(|split| read(tester, split)) };
    let only = match only.transpose() {
        Ok(only) => only,
        Err(error) => return begin_with_text(tester, input, error),
    };

    let objection = objection_to(tester, input)?;
    let (mut found, mut unreadable) = (None, None);
    if let Some(only) = only.filter(|_| objection.is_none()) {
        found = first_accepted(tester, only, true)?;
    }
    // A command that does not fail has no symptom to look for in the splits.
    let may_hide =
        objection.is_none() || !matches!(&tester.settings.test, Test::Command(it) if it.message.is_none());
    for split in splits.chain(is_split.then(|| Source::whole(input))).filter(|_| may_hide) {
        if found.is_none() {
            match read(tester, split) {
                Ok(split) => found = first_accepted(tester, split, false)?,
                Err(error) => _ = unreadable.get_or_insert(error),
            }
        }
    }
    match (found, objection) {
        (Some(start), _) => {
            let empty = tester.render(&Module::default(), &start.rendering);
            empty.map_or(Ok(()), |empty| refuse_if_anything_goes(tester, &empty))?;
            Ok(Beginning::Module(Box::new(start)))
        }
        (None, Some(objection)) => Err(Error::Unreducible(objection)),
        (None, None) if !tester.test(input)? => Err(flaky(&tester.settings.test)),
        (None, None)
            if (unreadable.is_some() || matches!(tester.settings.test, Test::Command(_)))
                && may_be_text(tester, input) =>
        {
            refuse_if_anything_goes(tester, b"").map(|()| Beginning::Text(unreadable))
        }
        (None, None) => Err(Error::Unreducible(format!(
            "the input is interesting, but not once it is printed again. Does the {} depend on comments, the names of values or the layout?",
            tester.settings.test.noun()
        ))),
    }
}

fn may_be_text(tester: &Tester, input: &[u8]) -> bool {
    !(Source::is_bytecode_file(input) || tester.settings.uses_bytecode || tester.settings.outputs_bytecode)
}

/// For a file of which no IR can be made.
fn begin_with_text(tester: &mut Tester, input: &[u8], error: oracle::Error) -> Result<Beginning, Error> {
    let is_refused = matches!(error, oracle::Error::Input(_)) && may_be_text(tester, input);
    if !is_refused && !tester.oracle.is_killed_by(&Source::whole(input)) {
        return Err(error.into());
    }
    match objection_to(tester, input)? {
        None => refuse_if_anything_goes(tester, b"").map(|()| Beginning::Text(Some(error))),
        Some(objection) => Err(Error::Unreadable { error, objection }),
    }
}

/// What to say if the input is not interesting as it is. Also sets the tester's timeout.
fn objection_to(tester: &mut Tester, input: &[u8]) -> Result<Option<String>, Error> {
    let (test, began) = (&tester.settings.test, Instant::now());
    let Run { ending, printed, is_interesting } = tester.run(input, true)?;
    let took = began.elapsed();
    let Some(status) = ending else {
        return Err(Error::Unreducible(format!(
            "the {} does not finish on the input within {took:.0?}. To keep a hang, have it use `timeout` itself",
            test.noun()
        )));
    };
    tester.timeout = tester.settings.timeout.unwrap_or((took * TIMEOUT_FACTOR).max(LEAST_TIMEOUT));
    if took < CHEAP_TEST && tester.test(input)? != is_interesting {
        return Err(flaky(test));
    }
    let wanted = match test {
        Test::Script(script) if script.is_inverted => "with --invert, 0 means not interesting".to_owned(),
        Test::Script(_) => "only 0 means interesting (see --invert)".to_owned(),
        Test::Command(command) => {
            if let Some(Some(symptom)) = command.symptom.get().filter(|_| is_interesting) {
                (tester.watch.tell)(Note::Keeps(symptom));
            }
            match &command.message {
                Some(message) => format!("does not print `{message}`"),
                None if status.success() => "so has no failure to keep (see --message)".to_owned(),
                None => "so has not started".to_owned(),
            }
        }
    };
    let (noun, printed) = (test.noun(), quoted(test, &printed));
    let objection =
        format!("the input is not interesting: the {noun} ends with {status}, and {wanted}{printed}");
    Ok((!is_interesting).then_some(objection))
}

fn flaky(test: &Test) -> Error {
    let advice = match test {
        Test::Script(_) => "Have it try several times",
        Test::Command(_) => "Turn its threads off, or keep only a part of what it prints with --message",
    };
    Error::Unreducible(format!(
        "the {} is flaky: it gives different answers for the input. {advice}",
        test.noun()
    ))
}

struct Split<'f> {
    source: Source<'f>,
    module: Module,
    is_verified: bool,
}

/// Generic form that MLIR refuses may be of another version, or be meant to trouble the verifier.
fn read<'f>(tester: &mut Tester, source: Source<'f>) -> Result<Split<'f>, oracle::Error> {
    match tester.oracle.read_bare(&source) {
        Ok(module) => Ok(Split { source, module, is_verified: true }),
        Err(error) => {
            Ok(Split { module: source.parse_unverified().ok_or(error)?, source, is_verified: false })
        }
    }
}

/// Among many splits, each is worth only one test.
fn first_accepted(
    tester: &mut Tester,
    Split { source, mut module, is_verified }: Split,
    tries_all: bool,
) -> Result<Option<Start>, Error> {
    // With whether each keeps locations.
    let ways: &[_] = match (is_verified, tester.settings.uses_bytecode) {
        (false, _) => &[(None, false)],
        (true, true) => &[(Some(Syntax::Bytecode), false), (Some(Syntax::Bytecode), true)],
        (true, false) => &[
            (Some(Syntax::Custom), false),
            (Some(Syntax::Generic), false),
            (Some(Syntax::Located), true),
            (Some(Syntax::Bytecode), true),
        ],
    };
    for &(syntax, is_located) in ways {
        if is_located {
            module = tester.oracle.read(&source)?;
        }
        let rendering = Rendering { syntax, reproducer: source.reproducer().unwrap_or_default() };
        let (file, began) = (tester.render(&module, &rendering), Instant::now());
        let was_tested = file.is_some();
        if let Some(file) = file
            && tester.test(&file)?
        {
            return Ok(Some(Start { module, rendering, file, took: began.elapsed() }));
        } else if was_tested && !tries_all {
            break;
        }
    }
    Ok(None)
}

fn refuse_if_anything_goes(tester: &Tester, empty: &[u8]) -> Result<(), Error> {
    let (test, Run { ending, printed, is_interesting }) = (&tester.settings.test, tester.run(empty, true)?);
    let Some(status) = ending.filter(|_| is_interesting) else { return Ok(()) };
    let complaint = match test {
        Test::Script(_) => format!(
            "the script finds an empty module interesting: it ends with {status}. It must test the file that it gets as its last argument"
        ),
        Test::Command(command) if command.line.names_input() => {
            "the command does the same on an empty module, so the file is not the cause".to_owned()
        }
        Test::Command(_) => {
            "the command does the same on an empty module. It must name the file, or read its standard input"
                .to_owned()
        }
    };
    Err(Error::Unreducible(complaint + &quoted(test, &printed)))
}

fn quoted(test: &Test, printed: &str) -> String {
    const MOST_BYTES: usize = 2000;
    if printed.trim().is_empty() {
        String::new()
    } else {
        format!(
            "\nThe {} printed:\n{}",
            test.noun(),
            printed[..printed.floor_char_boundary(MOST_BYTES)].trim_end()
        )
    }
}
