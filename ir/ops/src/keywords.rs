//! The enums of attributes.

use std::marker::PhantomData;

use mlir_hunt_ir::{Attribute, Type};

use crate::kinds::Kind;

pub trait Keyword: Copy + Eq + 'static {
    /// In MLIR's order.
    const ALL: &'static [Self];
    /// What stands before the keyword, as in `#gpu<dim `. `None` if generic form has the case's number.
    const PREFIX: Option<&'static str>;

    /// The type of that number.
    const NUMBER: Type;

    /// As custom syntax spells it.
    fn keyword(self) -> &'static str;
    /// Its place in [`Self::ALL`].
    fn position(self) -> usize;

    fn named(keyword: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|case| case.keyword() == keyword)
    }

    fn decode(attribute: &Attribute) -> Option<Self> {
        match Self::PREFIX {
            Some(_) => Self::named(attribute.keywords().last()?),
            None => Self::ALL.get(usize::try_from(attribute.as_integer()?).ok()?).copied(),
        }
    }

    fn encode(self) -> Attribute {
        match Self::PREFIX {
            Some(prefix) => Attribute::opaque(&format!("{prefix}{}>", self.keyword())),
            None => Attribute::Integer(self.position() as i128, Self::NUMBER),
        }
    }
}

/// Declares enums, each with its [prefix](Keyword::PREFIX) if it has one. A number has 64 bits, or the width after a colon.
macro_rules! keywords {
    ($($(#[$doc:meta])* $name:ident $(= $prefix:literal)? $(: $width:literal)? { $($case:ident = $keyword:literal),+ $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($case),+ }

        impl $crate::Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$case),+];
            const PREFIX: Option<&'static str> = [$(Some($prefix),)? None][0];
            const NUMBER: mlir_hunt_ir::Type = mlir_hunt_ir::Type::int([$($width,)? 64][0]);

            fn keyword(self) -> &'static str {
                match self { $(Self::$case => $keyword),+ }
            }

            fn position(self) -> usize {
                self as usize
            }
        }
    )*};
}

impl<K: Keyword> Kind for K {
    type Read<'a> = Option<K>;
    type Write<'a> = K;

    fn read(attribute: Option<&Attribute>) -> Option<K> {
        K::decode(attribute?)
    }

    fn write(case: K) -> Option<Attribute> {
        Some(case.encode())
    }

    fn cases() -> Vec<Attribute> {
        K::ALL.iter().map(|case| case.encode()).collect()
    }
}

/// Some cases of an enum of bits, such as `#arith.overflow<nsw, nuw>`. An op without the attribute has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flags<K> {
    /// By position. The one after the last case stands for any that only another version has.
    bits: u64,
    case: PhantomData<K>,
}

impl<K: Keyword> Flags<K> {
    pub fn of(attribute: Option<&Attribute>) -> Self {
        let words = attribute.into_iter().flat_map(Attribute::keywords);
        // In `#acc<data_clause_modifier zero>`, the first word names the enum.
        let is_flag =
            |word: &&str| *word != "none" && !K::PREFIX.is_some_and(|it| it.trim_end().ends_with(word));
        let position = |word| K::named(word).map_or(K::ALL.len(), K::position);
        Self {
            bits: words.filter(is_flag).fold(0, |bits, word| bits | 1 << position(word)),
            case: PhantomData,
        }
    }

    pub fn contains(self, flag: K) -> bool {
        self.bits >> flag.position() & 1 == 1
    }

    /// In MLIR's order, and then one `None` if it has any that only another version knows.
    pub fn cases(self) -> impl Iterator<Item = Option<K>> {
        (0..=K::ALL.len())
            .filter(move |position| self.bits >> position & 1 == 1)
            .map(|position| K::ALL.get(position).copied())
    }

    pub fn is_empty(self) -> bool {
        self.bits == 0
    }
}

impl<K: Keyword> Kind for Flags<K> {
    type Read<'a> = Self;
    type Write<'a> = &'a [K];

    fn read(attribute: Option<&Attribute>) -> Self {
        Self::of(attribute)
    }

    fn write(flags: &[K]) -> Option<Attribute> {
        let words: Vec<&str> = flags.iter().map(|flag| flag.keyword()).collect();
        let prefix = K::PREFIX.filter(|_| !flags.is_empty())?;
        Some(Attribute::opaque(&format!("{prefix}{}>", words.join(", "))))
    }

    /// Each flag alone.
    fn cases() -> Vec<Attribute> {
        K::ALL.chunks(1).filter_map(Self::write).collect()
    }
}
