//! Carries a module to a subject of another version, and back.
//!
//! It crosses in generic form, [converted](crate::conversion). Where that is refused or loses something, it crosses in
//! custom syntax, which changes at other times and in other places. Each crossing of a new form of op is checked.

use std::borrow::Cow;

use mlir_hunt_ir::Module;

use super::Driver;
use crate::Understanding;
use crate::conversion::attributes::AttributeConversion;
use crate::conversion::forms::{Forms, lost_property};
use crate::interface::{Compiler, parse_generic};
use crate::protocol::{Failure, Form};

/// What has been learnt of each direction so far.
#[derive(Default)]
pub struct Crossing {
    to_subject: Direction,
    to_reference: Direction,
}

#[derive(Default)]
struct Direction {
    attributes: AttributeConversion,
    sound_forms: Forms,
}

/// Only a fault of the machine is an error.
pub fn answer<T>(result: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match result {
        Err(failure @ Failure::Broken(_)) => Err(failure),
        result => Ok(result.ok()),
    }
}

fn reprint(compiler: &mut dyn Compiler, source: &[u8], form: Form) -> Result<Module, Failure> {
    compiler.load(source, &[])?;
    parse_generic(&compiler.print(form)?)
}

fn drift(what: impl std::fmt::Display) -> Failure {
    Failure::Drift(what.to_string())
}

impl Driver {
    /// `None` if the reference refuses it.
    pub(super) fn read_on_reference(&mut self, source: &[u8], form: Form) -> Result<Option<Module>, Failure> {
        answer(reprint(self.reference(), source, form))
    }

    /// Has the subject load the module.
    pub(super) fn export(&mut self, module: &Module) -> Result<(), Failure> {
        let Some(toolchain) = self.toolchain.clone() else { return Ok(()) };
        let mut converted = toolchain.conversion().to_subject(module).map_err(drift)?;
        let mut loaded = self.load_converted(&mut converted);
        if let Err(Failure::Refused(_)) = loaded {
            let mut attributes = std::mem::take(&mut self.crossing.to_subject.attributes);
            let is_news = attributes
                .probe(&converted, |text| Ok(answer(self.subject()?.load(text.as_bytes(), &[]))?.is_some()));
            self.crossing.to_subject.attributes = attributes;
            if is_news? {
                loaded = self.load_converted(&mut converted);
            }
        }
        let complaint = match loaded {
            Err(Failure::Refused(diagnostic)) => {
                format!("it does not read the program: {}", diagnostic.message)
            }
            Err(failure) => return Err(failure),
            Ok(()) if self.crossing.to_subject.sound_forms.cover(&converted) => return Ok(()),
            Ok(()) => match lost_property(&converted, &parse_generic(&self.print(Form::Generic)?)?) {
                Some(property) => format!("it lacks {property}"),
                None => {
                    self.crossing.to_subject.sound_forms.add(&converted);
                    return Ok(());
                }
            },
        };
        // A module that the reference refuses too is malformed, and no difference between the two.
        let meant = reprint(self.reference(), module.to_string().as_bytes(), Form::Generic)?;
        let has_crossed =
            lost_property(module, &meant).is_none() && answer(self.export_custom(&meant))? == Some(true);
        if has_crossed { Ok(()) } else { Err(drift(complaint)) }
    }

    fn load_converted(&mut self, module: &mut Cow<Module>) -> Result<(), Failure> {
        let attributes = &self.crossing.to_subject.attributes;
        if attributes.change_anything() {
            attributes.apply(module.to_mut());
        }
        self.hand_over(module.to_string().as_bytes())
    }

    /// From the reference, which holds `meant`. Returns whether it means the same to the subject.
    fn export_custom(&mut self, meant: &Module) -> Result<bool, Failure> {
        let custom = self.reference().print(Form::Custom)?;
        self.hand_over(custom.as_bytes())?;
        let theirs = parse_generic(&self.print(Form::Generic)?)?;
        // An op keeps what it does not know as a discardable attribute.
        let is_demoted = meant.ops().zip(theirs.ops()).any(|(meant, theirs)| {
            meant.properties.iter().any(|(name, _)| theirs.attributes.get(name).is_some())
        });
        let back = parse_generic(&self.import(theirs)?.to_string())?;
        Ok(!is_demoted && mlir_hunt_ops::first_difference(meant, &back).is_none())
    }

    /// `module` is the one that the subject holds. What the reference cannot follow stays as it is.
    pub(super) fn import(&mut self, module: Module) -> Result<Module, Failure> {
        let mut module = self.converted(module);
        if !self.converts() || self.crossing.to_reference.sound_forms.cover(&module) {
            return Ok(module);
        }
        let mut attributes = std::mem::take(&mut self.crossing.to_reference.attributes);
        let probed = attributes
            .probe(&module, |text| Ok(answer(self.reference().load(text.as_bytes(), &[]))?.is_some()));
        attributes.apply(&mut module);
        self.crossing.to_reference.attributes = attributes;
        if probed.and_then(|_| self.check_on_reference(&module))? == Understanding::Full {
            return Ok(module);
        }
        Ok(self.import_custom(&module)?.unwrap_or(module))
    }

    /// By what is known already.
    pub(super) fn converted(&self, mut module: Module) -> Module {
        if let Some(toolchain) = self.toolchain.as_ref().filter(|_| self.converts()) {
            toolchain.conversion().to_reference(&mut module);
            self.crossing.to_reference.attributes.apply(&mut module);
        }
        module
    }

    /// Custom syntax leaves out a new property that has its default, and does not count groups of operands.
    fn import_custom(&mut self, converted: &Module) -> Result<Option<Module>, Failure> {
        let Some(custom) = answer(self.print(Form::Custom))? else { return Ok(None) };
        let is_faithful = |read: &Module| {
            let outline =
                |module: &Module| Vec::from_iter(module.ops().map(|op| (op.name.clone(), op.operands.len())));
            let is_understood = |(converted, read): (&mlir_hunt_ir::Op, &mlir_hunt_ir::Op)| {
                read.attributes.iter().all(|(name, _)| converted.properties.get(name).is_none())
            };
            outline(read) == outline(converted) && converted.ops().zip(read.ops()).all(is_understood)
        };
        Ok(self.read_on_reference(custom.as_bytes(), Form::Generic)?.filter(is_faithful))
    }

    pub(super) fn check_on_reference(&mut self, module: &Module) -> Result<Understanding, Failure> {
        if self.crossing.to_reference.sound_forms.cover(module) {
            return Ok(Understanding::Full);
        }
        Ok(match reprint(self.reference(), module.to_string().as_bytes(), Form::Generic) {
            Err(failure @ Failure::Broken(_)) => return Err(failure),
            Err(failure) => Understanding::None(failure.to_string()),
            Ok(read) => match lost_property(module, &read) {
                Some(property) => Understanding::Partial(property),
                None => {
                    self.crossing.to_reference.sound_forms.add(module);
                    Understanding::Full
                }
            },
        })
    }
}
