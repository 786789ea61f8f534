//! `gpu.printf`, for the conversions of numbers.

use mlir_hunt_ir::Type;
use mlir_hunt_ops::gpu;

use crate::datum::{sign_extend, truncate, width_of};
use crate::format::six_digits;
use crate::outcome::{Checked, OrUnsupported, unspecified, unsupported};
use crate::race::Side;
use crate::step::Step;
use crate::task::Next;

const PRINTF: &str = gpu::Printf::NAME;
/// What a device takes at most.
const MAX_ARGUMENTS: usize = 32;
const MAX_FIELD_WIDTH: usize = 500;

struct Conversion<'f> {
    flags: &'f str,
    width: usize,
    precision: Option<usize>,
    length: &'f str,
    letter: char,
}

pub fn printf<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: gpu::Printf = step.view()?;
    if step.task.side != Side::Kernel || op.args().len() > MAX_ARGUMENTS {
        return unsupported(format_args!(
            "`{PRINTF}` on the host, or with more than {MAX_ARGUMENTS} arguments"
        ));
    }
    let mut rest = op.format().or_unsupported()?.split('\0').next().unwrap_or_default();
    let (mut text, mut arguments) = (String::new(), op.args().iter());
    while let Some((before, after)) = rest.split_once('%') {
        text += before;
        rest = after;
        let conversion = Conversion::take_from(&mut rest).or_unsupported()?;
        text += &match (conversion.letter, arguments.as_slice().first()) {
            ('%', _) => "%".to_owned(),
            (_, None) => return unspecified(format!("`{PRINTF}` has too few arguments")),
            (_, Some(&value)) => {
                arguments.next();
                conversion.format(step.get(value)?.observed()?, step.type_of(value))?
            }
        };
    }
    step.print(&(text + rest))
}

impl<'f> Conversion<'f> {
    /// `text` begins after the `%`.
    fn take_from(text: &mut &'f str) -> Option<Self> {
        let mut take = |allowed: &str| {
            let (taken, rest) =
                text.split_at(text.find(|next| !allowed.contains(next)).unwrap_or(text.len()));
            *text = rest;
            taken
        };
        let number =
            |digits: &str| format!("0{digits}").parse().ok().filter(|&number| number <= MAX_FIELD_WIDTH);
        let (flags, width) = (take("-+0"), number(take("0123456789"))?);
        let precision = match take(".") {
            "" => None,
            "." => Some(number(take("0123456789"))?),
            _ => return None,
        };
        let (length, letter) = (take("hl"), text.chars().next()?);
        *text = &text[letter.len_utf8()..];
        Some(Self { flags, width, precision, length, letter })
    }

    fn format(&self, bits: u64, ty: &Type) -> Checked<String> {
        let mut text = match (ty, self.letter, self.precision) {
            (Type::Float(kind), ..) if !kind.decode(bits).is_finite() => {
                return unspecified(format!(
                    "`{PRINTF}` is given an infinity or a NaN, which C libraries spell differently"
                ));
            }
            (Type::Float(kind), 'f', precision) => {
                format!("{:.*}", precision.unwrap_or(6), kind.decode(bits))
            }
            (Type::Float(kind), 'g', None) => six_digits(kind.decode(bits)),
            (Type::Integer(..) | Type::Index, 'd' | 'i' | 'u' | 'x' | 'X' | 'o', None) => {
                self.integer(bits, width_of(ty)?)?
            }
            _ => return unsupported(format_args!("`%{}` in this form, or for {ty}", self.letter)),
        };
        if self.flags.contains('+') && "dfgi".contains(self.letter) && !text.starts_with('-') {
            text.insert(0, '+');
        }
        let (width, (sign, digits)) = (self.width, text.split_at(usize::from(text.starts_with(['+', '-']))));
        Ok(if self.flags.contains('-') {
            format!("{text:<width$}")
        } else if self.flags.contains('0') {
            format!("{sign}{digits:0>0$}", width.saturating_sub(sign.len()))
        } else {
            format!("{text:>width$}")
        })
    }

    /// C promotes a narrow argument to an `int`. A signless one could be extended either way.
    fn integer(&self, bits: u64, width: u32) -> Checked<String> {
        let shown = match self.length {
            "h" => 16,
            "" => 32,
            "l" | "ll" => 64,
            other => return unsupported(format_args!("the length `{other}` in a format")),
        };
        if width.max(32) != shown.max(32) || width < shown && sign_extend(bits, width) < 0 && width > 1 {
            return unspecified(format!(
                "an argument of `{PRINTF}` does not have the width of its conversion"
            ));
        }
        let bits = truncate(bits.into(), shown);
        Ok(match self.letter {
            'u' => bits.to_string(),
            'x' => format!("{bits:x}"),
            'X' => format!("{bits:X}"),
            'o' => format!("{bits:o}"),
            _ => sign_extend(bits, shown).to_string(),
        })
    }
}
