//! How composite types are laid out, in memory and in registers.

use naga::{ArraySize, Module, Scalar, TypeInner, VectorSize};

/// A distance in both layouts. Registers have no padding.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub bytes: u32,
    pub scalars: usize,
}

/// What an array, a matrix or a vector is made of.
pub struct Elements {
    pub ty: TypeInner,
    pub stride: Extent,
    /// `None` if the buffer decides.
    pub count: Option<u32>,
}

pub fn scalar_count(ty: &TypeInner, module: &Module) -> usize {
    match ty {
        TypeInner::Struct { members, .. } => members
            .iter()
            .map(|member| scalar_count(&module.types[member.ty].inner, module))
            .fold(0, usize::saturating_add),
        _ => elements(ty, module)
            .map_or(1, |all| all.stride.scalars.saturating_mul(all.count.unwrap_or(0) as usize)),
    }
}

pub fn elements(ty: &TypeInner, module: &Module) -> Option<Elements> {
    let (ty, bytes, count) = match *ty {
        TypeInner::Vector { size, scalar } => {
            (TypeInner::Scalar(scalar), scalar.width.into(), Some(size.into()))
        }
        TypeInner::Matrix { columns, rows, scalar } => {
            let padded_rows = if rows == VectorSize::Bi { 2 } else { 4 };
            (
                TypeInner::Vector { size: rows, scalar },
                padded_rows * u32::from(scalar.width),
                Some(columns.into()),
            )
        }
        TypeInner::Array { base, size, stride } => {
            let count = if let ArraySize::Constant(count) = size { Some(count.get()) } else { None };
            (module.types[base].inner.clone(), stride, count)
        }
        _ => return None,
    };
    Some(Elements { stride: Extent { bytes, scalars: scalar_count(&ty, module) }, ty, count })
}

/// The type and the offset of a member or an element.
pub fn part(ty: &TypeInner, index: u32, module: &Module) -> (TypeInner, Extent) {
    if let TypeInner::Struct { members, .. } = ty {
        let (earlier, member) = (&members[..index as usize], &members[index as usize]);
        let scalars = earlier.iter().map(|member| scalar_count(&module.types[member.ty].inner, module));
        let scalars = scalars.fold(0, usize::saturating_add);
        return (module.types[member.ty].inner.clone(), Extent { bytes: member.offset, scalars });
    }
    let Elements { ty, stride, .. } =
        elements(ty, module).expect("validation lets only composites be indexed");
    (ty, Extent { bytes: stride.bytes * index, scalars: stride.scalars.saturating_mul(index as usize) })
}

/// What one load or store instruction moves.
pub struct Piece {
    pub offset: u32,
    pub components: usize,
    pub scalar: Scalar,
}

/// Hardware moves 4, 8 or 16 aligned bytes at once, so a vec3 takes two pieces.
pub fn pieces(ty: &TypeInner, offset: u32, module: &Module) -> Vec<Piece> {
    let count = match *ty {
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => {
            return vec![Piece { offset, components: 1, scalar }];
        }
        TypeInner::Vector { size: VectorSize::Tri, scalar } => {
            let last = Piece { offset: offset + 2 * u32::from(scalar.width), components: 1, scalar };
            return vec![Piece { offset, components: 2, scalar }, last];
        }
        TypeInner::Vector { size, scalar } => {
            return vec![Piece { offset, components: size as usize, scalar }];
        }
        TypeInner::Struct { ref members, .. } => members.len() as u32,
        _ => elements(ty, module).and_then(|all| all.count).unwrap_or(0),
    };
    let parts = (0..count).map(|index| part(ty, index, module));
    parts.flat_map(|(ty, extent)| pieces(&ty, offset + extent.bytes, module)).collect()
}

/// In bytes.
pub fn smallest_scalar(ty: &TypeInner, module: &Module) -> u32 {
    match ty {
        TypeInner::Struct { members, .. } => members
            .iter()
            .map(|member| smallest_scalar(&module.types[member.ty].inner, module))
            .fold(4, u32::min),
        TypeInner::Array { base, .. } => smallest_scalar(&module.types[*base].inner, module),
        _ if ty.scalar() == Some(Scalar::F16) => 2,
        _ => 4,
    }
}

pub fn is_list(ty: &TypeInner, module: &Module) -> bool {
    matches!(ty, TypeInner::Array { base, .. } if matches!(module.types[*base].inner, TypeInner::Scalar(_) | TypeInner::Atomic(_)))
}
