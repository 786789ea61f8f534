//! Reads a module: its variables, and the headers of its functions.

mod body;
mod lexer;
mod variable;

use std::str::FromStr;

use rustc_hash::FxHashMap;

use self::body::Body;
pub use self::body::{MAX_FRAME_ALIGNMENT, Operand};
use self::lexer::Lexer;
use self::variable::Variable;
use crate::memory::{DATA_WINDOW, WIDEST_ACCESS};
use crate::{Error, Extent, Function, Module, SharedVariable, system_calls};

const MAX_DATA_BYTES: usize = 64 << 20;

/// What a name stands for.
#[derive(Clone)]
enum Symbol {
    Function(usize),
    Global(u64),
    Shared(usize),
    InFrame(Extent),
    /// The slots of some labels.
    Targets(Vec<usize>),
}

struct Parser<'t> {
    module: Module,
    symbols: FxHashMap<&'t str, Symbol>,
    /// The functions that some instruction names.
    called: Vec<usize>,
}

impl FromStr for Module {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut parser =
            Parser { module: Self::default(), symbols: FxHashMap::default(), called: Vec::new() };
        let mut lexer = Lexer::new(text);
        while !lexer.peek().is_empty() {
            parser.directive(&mut lexer)?;
        }
        let mut called = parser.called.iter().map(|&function| &parser.module.functions[function]);
        match called
            .find(|function| function.code.is_empty() && system_calls::named(&function.name).is_none())
        {
            Some(missing) => Err(Error::Unlinkable(missing.name.clone())),
            None => Ok(parser.module),
        }
    }
}

impl<'t> Parser<'t> {
    fn directive(&mut self, lexer: &mut Lexer<'t>) -> Result<(), Error> {
        if lexer.eat(".version") || lexer.eat(".target") {
            while lexer.word().is_ok() && lexer.eat(",") {}
            return Ok(());
        } else if lexer.eat(".address_size") {
            return lexer.expect("64");
        }
        let is_extern = lexer.eat(".extern");
        let _linkage = lexer.eat(".visible") || lexer.eat(".weak") || lexer.eat(".common");
        if matches!(lexer.peek(), ".entry" | ".func") {
            return self.function(lexer);
        } else if is_extern && lexer.peek() != ".shared" {
            return lexer.unexpected();
        }
        let (name, symbol) = self.variable(lexer, is_extern, None)?;
        self.symbols.insert(name, symbol);
        Ok(())
    }

    /// One that lasts longer than a call.
    fn variable(
        &mut self,
        lexer: &mut Lexer<'t>,
        is_extern: bool,
        kernel: Option<usize>,
    ) -> Result<(&'t str, Symbol), Error> {
        let Module { shared, data, .. } = &mut self.module;
        let is_shared = lexer.eat(".shared");
        if !is_shared && !lexer.eat(".global") {
            lexer.expect(".const")?;
        }
        let Variable { name, size, alignment, initial } = Variable::parse(lexer)?;
        lexer.expect(";")?;
        if is_shared {
            shared.push(SharedVariable { size: (!is_extern).then_some(size), alignment, kernel });
            return Ok((name, Symbol::Shared(shared.len() - 1)));
        }
        let start = data.len().next_multiple_of(alignment);
        if start + size > MAX_DATA_BYTES {
            return Err(Error::Unsupported(format!("more than {MAX_DATA_BYTES} bytes of variables")));
        }
        data.resize((start + size).next_multiple_of(WIDEST_ACCESS), 0);
        data[start..][..initial.len()].copy_from_slice(&initial);
        Ok((name, Symbol::Global(DATA_WINDOW + start as u64)))
    }

    fn function(&mut self, lexer: &mut Lexer<'t>) -> Result<(), Error> {
        let is_kernel = lexer.advance() == ".entry";
        let mut body = Body::new(Function { is_kernel, ..Function::default() });
        body.function.results = body.parameters(lexer)?;
        let name = lexer.word()?;
        (body.function.name, body.function.parameters) = (name.to_owned(), body.parameters(lexer)?);
        while lexer.peek().starts_with('.') {
            tuning_directive(&mut body.function, lexer)?;
        }
        let functions = &mut self.module.functions;
        let position = match *self.symbols.entry(name).or_insert(Symbol::Function(functions.len())) {
            Symbol::Function(position) => position,
            _ => return lexer.unexpected(),
        };
        functions.resize_with(functions.len().max(position + 1), Function::default);
        if lexer.eat(";") {
            functions[position].name = body.function.name;
        } else {
            self.module.functions[position] = body.parse(self, lexer, position)?;
        }
        Ok(())
    }
}

/// A directive between a function's header and its body.
fn tuning_directive(function: &mut Function, lexer: &mut Lexer) -> Result<(), Error> {
    let sizes = |lexer: &mut Lexer| {
        let mut sizes = [lexer.number()? as u32, 1, 1];
        for size in &mut sizes[1..] {
            *size = if lexer.eat(",") { lexer.number()? as u32 } else { 1 };
        }
        Ok::<_, Error>(sizes)
    };
    match lexer.advance() {
        ".maxntid" => {
            function.max_threads = Some(sizes(lexer)?.map(u64::from).into_iter().fold(1, u64::saturating_mul))
        }
        ".reqntid" => function.required_block = Some(sizes(lexer)?),
        ".reqnctapercluster" => function.required_cluster = Some(sizes(lexer)?),
        ".minnctapersm" | ".maxnreg" => _ = lexer.number()?,
        ".noreturn" | ".explicitcluster" => {}
        other => return Err(Error::Unsupported(format!("the directive `{other}`"))),
    }
    Ok(())
}
