//! Reads a function's body, and gives a slot to each register, constant, address and label that it uses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexer::{Lexer, is_word, literal};
use super::variable::Variable;
use super::{Parser, Symbol};
use crate::instructions::Instruction;
use crate::launch::Special;
use crate::thread::{SlotInit, UNDEFINED};
use crate::{Error, Extent, Function};

pub const MAX_FRAME_ALIGNMENT: usize = 256;

#[derive(Clone)]
pub enum Operand {
    /// A register, a constant, a label, or the address of a variable.
    Slot(usize),
    /// `[base+offset]`.
    Address(usize, u64),
    /// `[map, {x, y}]`.
    Tile(usize, Vec<usize>),
    /// `{a, b}` or `p|q`.
    Vector(Vec<usize>),
    /// `(a, b)`, in a call.
    Variables(Vec<Extent>),
    Function(usize),
    Targets(Vec<usize>),
}

pub struct Body<'t> {
    pub function: Function,
    /// A name that is declared again, in another pair of braces, replaces the earlier one.
    symbols: FxHashMap<&'t str, Symbol>,
    /// The names of registers, and the stems of numbered ones.
    registers: FxHashSet<&'t str>,
    slots: FxHashMap<&'t str, usize>,
    constants: FxHashMap<u64, usize>,
    /// Names that are used and are nothing else, so they must turn out to be labels.
    awaited_labels: FxHashSet<&'t str>,
    /// The labels in each pair of braces that is open. Inline assembly has the same ones again and again.
    scopes: Vec<Vec<&'t str>>,
}

impl<'t> Body<'t> {
    pub fn new(function: Function) -> Self {
        let (symbols, registers, slots, constants, awaited_labels, scopes) = Default::default();
        Self { function, symbols, registers, slots, constants, awaited_labels, scopes }
    }

    pub fn parameters(&mut self, lexer: &mut Lexer<'t>) -> Result<Vec<Extent>, Error> {
        if !lexer.eat("(") {
            return Ok(Vec::new());
        }
        lexer.list(")", |lexer| lexer.expect(".param").and_then(|()| self.frame_variable(lexer)))
    }

    fn frame_variable(&mut self, lexer: &mut Lexer<'t>) -> Result<Extent, Error> {
        let Variable { name, size, alignment, .. } = Variable::parse(lexer)?;
        if alignment > MAX_FRAME_ALIGNMENT {
            return Err(Error::Unsupported(format!("the alignment of `{name}`")));
        }
        let extent = Extent { offset: self.function.frame_bytes.next_multiple_of(alignment), size };
        self.function.frame_bytes = extent.offset + size.next_multiple_of(alignment);
        self.declare(name, Symbol::InFrame(extent));
        Ok(extent)
    }

    fn declare(&mut self, name: &'t str, symbol: Symbol) {
        self.slots.remove(name);
        self.symbols.insert(name, symbol);
    }

    pub fn parse(
        mut self,
        parser: &mut Parser<'t>,
        lexer: &mut Lexer<'t>,
        position: usize,
    ) -> Result<Function, Error> {
        lexer.expect("{")?;
        self.scopes.push(Vec::new());
        while !self.scopes.is_empty() {
            if lexer.eat("{") {
                self.scopes.push(Vec::new());
            } else if lexer.eat("}") {
                self.scopes.pop().into_iter().flatten().for_each(|label| _ = self.slots.remove(label));
            } else if matches!(lexer.peek(), ".shared" | ".global" | ".const") {
                let (name, symbol) =
                    parser.variable(lexer, false, self.function.is_kernel.then_some(position))?;
                self.declare(name, symbol);
            } else {
                self.statement(parser, lexer)?;
            }
        }
        if let Some(name) = self.awaited_labels.iter().min() {
            return Err(Error::Unsupported(format!("`{name}`")));
        }
        self.function.code.push(Instruction::decode("ret;", "ret", Vec::new(), None));
        Ok(self.function)
    }

    fn statement(&mut self, parser: &mut Parser<'t>, lexer: &mut Lexer<'t>) -> Result<(), Error> {
        let (line, mut guard) = (lexer.line(), None);
        if lexer.eat("@") {
            let wanted = !lexer.eat("!");
            guard = Some((self.slot(parser, lexer)?, wanted));
        }
        match lexer.word()? {
            ".reg" => {
                lexer.word()?;
                let name = |lexer: &mut Lexer<'t>| {
                    let name = lexer.word()?;
                    if lexer.eat("<") { lexer.list(">", Lexer::number).and(Ok(name)) } else { Ok(name) }
                };
                self.registers.extend(lexer.list(";", name)?);
            }
            ".local" | ".param" => self.frame_variable(lexer).and_then(|_| lexer.expect(";"))?,
            ".pragma" => _ = lexer.list(";", |lexer| Ok(lexer.advance()))?,
            label if lexer.eat(":") => self.label(label, parser, lexer)?,
            opcode => {
                let operands = lexer.list(";", |lexer| self.operand(parser, lexer))?;
                self.function.code.push(Instruction::decode(line, opcode, operands, guard));
            }
        }
        Ok(())
    }

    fn label(&mut self, name: &'t str, parser: &Parser<'t>, lexer: &mut Lexer<'t>) -> Result<(), Error> {
        if lexer.eat(".branchtargets") {
            let targets = lexer.list(";", |lexer| self.slot(parser, lexer))?;
            self.declare(name, Symbol::Targets(targets));
        } else {
            let slot = self.named_slot(parser, name);
            self.function.slots[slot] = self.function.code.len() as u64;
            self.awaited_labels.remove(name);
            self.scopes.last_mut().into_iter().for_each(|labels| labels.push(name));
        }
        Ok(())
    }

    fn operand(&mut self, parser: &mut Parser<'t>, lexer: &mut Lexer<'t>) -> Result<Operand, Error> {
        if lexer.eat("[") {
            let base = self.slot(parser, lexer)?;
            if lexer.eat(",") {
                let corner =
                    lexer.expect("{").and_then(|()| lexer.list("}", |lexer| self.slot(parser, lexer)))?;
                return lexer.expect("]").and(Ok(Operand::Tile(base, corner)));
            }
            let offset = if lexer.eat("+") { lexer.number()? } else { 0 };
            return lexer.expect("]").and(Ok(Operand::Address(base, offset)));
        } else if lexer.eat("{") {
            return lexer.list("}", |lexer| self.slot(parser, lexer)).map(Operand::Vector);
        } else if lexer.eat("(") {
            let variable = |lexer: &mut Lexer<'t>| match self.symbols.get(lexer.word()?) {
                Some(&Symbol::InFrame(extent)) => Ok(extent),
                _ => lexer.unexpected(),
            };
            return lexer.list(")", variable).map(Operand::Variables);
        }
        let operand = match self.symbol(parser, lexer.peek()) {
            Some(Symbol::Function(function)) => {
                parser.called.push(function);
                Operand::Function(function)
            }
            Some(Symbol::Targets(targets)) => Operand::Targets(targets),
            _ => {
                let first = self.slot(parser, lexer)?;
                let second = lexer.eat("|").then(|| self.slot(parser, lexer)).transpose()?;
                return Ok(second.map_or(Operand::Slot(first), |second| Operand::Vector(vec![first, second])));
            }
        };
        lexer.advance();
        Ok(operand)
    }

    fn symbol(&self, parser: &Parser, name: &str) -> Option<Symbol> {
        self.symbols.get(name).or(parser.symbols.get(name)).cloned()
    }

    fn slot(&mut self, parser: &Parser<'t>, lexer: &mut Lexer<'t>) -> Result<usize, Error> {
        if is_word(lexer.peek()) && literal(lexer.peek()).is_none() {
            return Ok(self.named_slot(parser, lexer.advance()));
        }
        let (bits, slots) = (lexer.number()?, &mut self.function.slots);
        Ok(*self.constants.entry(bits).or_insert_with(|| {
            slots.push(bits);
            slots.len() - 1
        }))
    }

    fn named_slot(&mut self, parser: &Parser, name: &'t str) -> usize {
        if let Some(&slot) = self.slots.get(name) {
            return slot;
        }
        let (slot, stem) =
            (self.function.slots.len(), name.trim_end_matches(|next: char| next.is_ascii_digit()));
        let mut first = UNDEFINED;
        match (self.symbol(parser, name), Special::named(name)) {
            (Some(Symbol::Global(address)), _) => first = address,
            (Some(Symbol::Shared(variable)), _) => {
                self.function.slot_inits.push((slot, SlotInit::Shared(variable)))
            }
            (Some(Symbol::InFrame(extent)), _) => {
                self.function.slot_inits.push((slot, SlotInit::Frame(extent.offset)))
            }
            (_, Some(special)) => self.function.slot_inits.push((slot, SlotInit::Special(special))),
            // `_` takes a result that is not wanted.
            _ if name == "_" || self.registers.contains(name) || self.registers.contains(stem) => {}
            _ => _ = self.awaited_labels.insert(name),
        }
        self.function.slots.push(first);
        self.slots.insert(name, slot);
        slot
    }
}
