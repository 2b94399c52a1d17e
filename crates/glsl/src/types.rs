//! The types of uniforms and varyings, taken apart into vectors and put together again.

use std::sync::Arc;

/// The struct in `samplers.glsl` that replaces every sampler type.
pub const SAMPLER: &str = "postfx_Sampler";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScalarType {
    Float,
    Int,
    Uint,
    Bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// A scalar has the width 1.
    Vector(ScalarType, usize),
    Matrix {
        columns: usize,
        rows: usize,
    },
    Array(Arc<Type>, usize),
    Struct {
        name: Arc<str>,
        members: Arc<[(Arc<str>, Type)]>,
        /// Kept, since structs of structs can double it with every line.
        numbers: usize,
    },
    Sampler,
}

/// One number inside a value.
pub struct Leaf<'a> {
    pub scalar: ScalarType,
    /// The access path from the value, such as `[1].x`.
    pub path: &'a str,
    /// How many numbers come before it.
    pub index: usize,
    /// In words of four bytes, under std140.
    pub offset: usize,
}

/// Gives the expression for a number.
type LeafWriter<'a> = dyn FnMut(Leaf) -> String + 'a;

impl ScalarType {
    const NAMES: [(Self, &str, &str); 4] = [
        (Self::Float, "float", "vec"),
        (Self::Int, "int", "ivec"),
        (Self::Uint, "uint", "uvec"),
        (Self::Bool, "bool", "bvec"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }
}

impl Type {
    pub fn built_in(name: &str) -> Option<Self> {
        let side = |text: &str| text.parse().ok().filter(|side| (2..=4).contains(side));
        if let Some(size) = name.strip_prefix("mat") {
            let (columns, rows) = size.split_once('x').unwrap_or((size, size));
            return Some(Self::Matrix { columns: side(columns)?, rows: side(rows)? });
        }
        let vector = |&(scalar, one, many): &(_, &str, &str)| {
            Some(Self::Vector(scalar, if name == one { 1 } else { side(name.strip_prefix(many)?)? }))
        };
        ScalarType::NAMES.iter().find_map(vector).or((name == SAMPLER).then_some(Self::Sampler))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Vector(scalar, 1) => scalar.name().into(),
            Self::Vector(scalar, width) => format!("{}{width}", ScalarType::NAMES[*scalar as usize].2),
            Self::Matrix { columns, rows } => format!("mat{columns}x{rows}"),
            Self::Array(..) => {
                let (element, dimensions) = self.without_arrays();
                element.name() + &dimensions
            }
            Self::Struct { name, .. } => name.to_string(),
            Self::Sampler => SAMPLER.into(),
        }
    }

    /// The type of the innermost elements, and the dimensions around them, such as `[2][3]`.
    pub fn without_arrays(&self) -> (&Self, String) {
        let Self::Array(item, length) = self else { return (self, String::new()) };
        let (element, inner) = item.without_arrays();
        (element, format!("[{length}]{inner}"))
    }

    pub fn numbers(&self) -> usize {
        match self {
            Self::Vector(_, width) => *width,
            Self::Matrix { columns, rows } => columns * rows,
            Self::Array(item, length) => item.numbers().saturating_mul(*length),
            Self::Struct { numbers, .. } => *numbers,
            Self::Sampler => 1,
        }
    }

    /// An expression of this type, from one for each of its numbers. `offset` moves past it, under std140.
    pub fn construct(&self, offset: &mut usize, number: &mut LeafWriter) -> String {
        self.walk("", &mut 0, offset, number)
    }

    fn walk(&self, path: &str, index: &mut usize, offset: &mut usize, number: &mut LeafWriter) -> String {
        let alignment = if let Self::Vector(_, width @ (1 | 2)) = self { *width } else { 4 };
        *offset = offset.next_multiple_of(alignment);
        let mut part = |kind: &Self, step: String, is_padded: bool| {
            let text = kind.walk(&format!("{path}{step}"), index, offset, number);
            *offset = offset.next_multiple_of(if is_padded { 4 } else { 1 });
            text
        };
        let parts: Vec<_> = match *self {
            Self::Matrix { columns, rows } => {
                (0..columns).map(|at| part(&Self::Vector(ScalarType::Float, rows), format!("[{at}]"), true)).collect()
            }
            Self::Array(ref item, length) => (0..length).map(|at| part(item, format!("[{at}]"), true)).collect(),
            Self::Struct { ref members, .. } => (1..)
                .zip(&**members)
                .map(|(count, (name, kind))| part(kind, format!(".{name}"), count == members.len()))
                .collect(),
            Self::Vector(scalar, width @ 2..) => {
                (0..width).map(|at| part(&Self::Vector(scalar, 1), format!("[{at}]"), false)).collect()
            }
            Self::Vector(..) | Self::Sampler => {
                let scalar = if let Self::Vector(scalar, _) = *self { scalar } else { ScalarType::Int };
                (*index, *offset) = (*index + 1, *offset + 1);
                vec![number(Leaf { scalar, path, index: *index - 1, offset: *offset - 1 })]
            }
        };
        format!("{}({})", self.name(), parts.join(", "))
    }
}
