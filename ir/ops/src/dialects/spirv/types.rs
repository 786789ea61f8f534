//! What a `!spirv.ptr` points to. These are looked at for each access, so they are read without a parser.

use mlir_hunt_ir::Type;

/// The text of a type: an array, a struct of one member, a vector or a scalar.
#[derive(Clone, Copy, Debug)]
pub struct Pointee<'t>(&'t str);

impl<'t> Pointee<'t> {
    /// With the pointer's storage class.
    pub fn of(pointer: &'t Type) -> Option<(Self, &'t str)> {
        let Type::Opaque(text) = pointer else { return None };
        let (pointee, class) = text.strip_prefix("!spirv.ptr<")?.strip_suffix('>')?.rsplit_once(", ")?;
        Some((Self(pointee), class))
    }

    /// The type of its parts, and how many it has. That is `None` for an array whose length is known only at run time.
    pub fn parts(self) -> Option<(Self, Option<i64>)> {
        let without = |text: &'t str, mark| {
            text.rsplit_once(mark).filter(|(_, rest)| !rest.contains('>')).map_or(text, |it| it.0)
        };
        let (name, inside) = self.0.strip_prefix("!spirv.")?.strip_suffix('>')?.split_once('<')?;
        match name {
            "struct" => Some((Self(without(inside.strip_prefix('(')?.rsplit_once(')')?.0, " [")), Some(1))),
            "rtarray" => Some((Self(without(inside, ", stride")), None)),
            "array" => {
                let (count, element) = without(inside, ", stride").split_once(" x ")?;
                Some((Self(element), Some(count.parse().ok()?)))
            }
            _ => None,
        }
    }

    /// How many scalars or vectors it holds.
    pub fn leaf_count(self) -> Option<i64> {
        self.parts().map_or(Some(1), |(part, count)| part.leaf_count()?.checked_mul(count?))
    }

    /// Their type.
    pub fn leaf(self) -> Option<Type> {
        match self.parts() {
            Some((part, _)) => part.leaf(),
            None => self.0.parse().ok().filter(|ty: &Type| ty.element().bit_width().is_some()),
        }
    }
}
