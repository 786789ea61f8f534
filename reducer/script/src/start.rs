//! What is checked before a reduction, so that it does not chase nothing. It also finds which split of the file the
//! script is after, and in which syntax.

use std::time::{Duration, Instant};

use mlir_hunt_ir::Module;
use mlir_hunt_oracle::{Source, Syntax};

use crate::Error;
use crate::tester::{Rendering, Tester};

/// Unless the user gives a limit, a test gets this many times as long as the first one took, or else the least.
const TIMEOUT_FACTOR: u32 = 10;
const LEAST_TIMEOUT: Duration = Duration::from_secs(10);
/// A script that is quicker than this is asked about the input twice more.
const CHEAP_TEST: Duration = Duration::from_secs(2);

pub struct Start {
    pub module: Module,
    pub rendering: Rendering,
    /// What the script accepted.
    pub file: Vec<u8>,
    /// How long that took.
    pub took: Duration,
}

pub fn find(tester: &mut Tester, input: &[u8]) -> Result<Start, Error> {
    let mut splits = Source::split(input).peekable();
    let is_split = splits.peek().is_some_and(|split| split.first_line.is_some());
    // Bad input is refused before it costs a test.
    let only = if is_split { None } else { splits.next().map(|split| read(tester, split)).transpose()? };

    let objection = objection_to(tester, input)?;
    let mut found = None;
    if let Some(only) = only.filter(|_| objection.is_none()) {
        found = first_accepted(tester, only, true)?;
    }
    for split in splits.chain(is_split.then(|| Source::whole(input))) {
        if found.is_none()
            && let Ok(split) = read(tester, split)
        {
            found = first_accepted(tester, split, false)?;
        }
    }
    if let (None, Some(objection)) = (&found, objection) {
        return Err(objection);
    }
    match found {
Some(start) => {
let empty = tester.render(&Module::default(), &start.rendering);
empty.map_or(Ok(()), |empty| refuse_if_anything_goes(tester, &empty)).map(|()| start)
}
None if !tester.test(input)? => Err(flaky()),
        None => Err(Error::Unreducible(
            "the input is interesting, but not once it is printed again. Does the script depend on comments, the names of values or the layout?".to_owned(),
        )),
    }
}

/// For a file of which no IR can be made.
pub fn check_on_text(tester: &mut Tester, input: &[u8]) -> Result<(), Error> {
    objection_to(tester, input)?.map_or_else(|| refuse_if_anything_goes(tester, b""), Err)
}

/// The error to give if the input is not interesting as it is. Also sets the tester's timeout.
fn objection_to(tester: &mut Tester, input: &[u8]) -> Result<Option<Error>, Error> {
    let (script, began) = (&tester.settings.script, Instant::now());
    let (ending, printed) =
        script.run_and_listen(&tester.hand_over(input)?, tester.timeout, tester.watch.is_interrupted)?;
    let (took, is_interesting) = (began.elapsed(), script.accepts(ending));
    let Some(status) = ending else {
        return Err(Error::Unreducible(format!(
            "the script does not finish on the input within {took:.0?}. To keep a hang, have it use `timeout` itself"
        )));
    };
    tester.timeout = tester.settings.timeout.unwrap_or((took * TIMEOUT_FACTOR).max(LEAST_TIMEOUT));
    for _ in 0..if took < CHEAP_TEST { 2 } else { 0 } {
        if tester.test(input)? != is_interesting {
            return Err(flaky());
        }
    }
    let wanted = if script.is_inverted {
        "with --invert, 0 means not interesting"
    } else {
        "only 0 means interesting (see --invert)"
    };
    let objection = format!(
        "the input is not interesting: the script ends with {status}, and {wanted}{}",
        quoted(&printed)
    );
    Ok((!is_interesting).then_some(Error::Unreducible(objection)))
}

fn flaky() -> Error {
    Error::Unreducible(
        "the script is flaky: it gives different answers for the input. Have it try several times".to_owned(),
    )
}

struct Split<'f> {
    source: Source<'f>,
    module: Module,
    is_verified: bool,
}

/// Generic form that MLIR refuses may be of another version, or be meant to trouble the verifier.
fn read<'f>(tester: &mut Tester, source: Source<'f>) -> Result<Split<'f>, Error> {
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
    let script = &tester.settings.script;
    let (ending, printed) =
        script.run_and_listen(&tester.hand_over(empty)?, tester.timeout, tester.watch.is_interrupted)?;
    match ending.filter(|_| script.accepts(ending)) {
        Some(status) => Err(Error::Unreducible(format!(
            "the script finds an empty module interesting: it ends with {status}. It must test the file that it gets as its last argument{}",
            quoted(&printed)
        ))),
        None => Ok(()),
    }
}

fn quoted(printed: &str) -> String {
    if printed.trim().is_empty() {
        String::new()
    } else {
        format!("\nThe script printed:\n{}", printed.trim_end())
    }
}
