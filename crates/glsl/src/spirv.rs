//! Patches what glslang writes and naga would refuse or get wrong.

use spirv::{GlslStd450Op, Op};

const HEADER_WORDS: usize = 5;
/// The word of the header that is above every id.
const ID_BOUND: usize = 3;
const NORMALIZE: u32 = GlslStd450Op::Normalize as u32;

pub fn patched(mut words: Vec<u32>) -> Vec<u32> {
    let mut body = &mut words.split_off(HEADER_WORDS.min(words.len()))[..];
    let (mut float_type, mut functions) = (None, Vec::new());
    let mut unsigned_types = Vec::new();
    while let Some(&first) = body.first() {
        let instruction;
        (instruction, body) = body.split_at_mut((first as usize >> 16).clamp(1, body.len()));
        let (operation, with_operation) =
            (Op::from_u32(first & 0xffff).unwrap_or(Op::Nop), |operation: Op| first & !0xffff | operation as u32);
        match (operation, &mut *instruction) {
            (Op::TypeFloat, &mut [_, id, 32, ..]) => float_type = Some(id),
            (Op::Constant, [_, kind, _, bits]) if Some(*kind) == float_type => {
                *bits = finite(f32::from_bits(*bits)).to_bits()
            }
            (Op::TypeInt, &mut [_, id, _, 0]) => unsigned_types.push(id),
            (Op::TypeVector, &mut [_, id, part, _]) if unsigned_types.contains(&part) => unsigned_types.push(id),
            // naga negates only what has a sign.
            (Op::SNegate, &mut [_, kind, id, value]) if unsigned_types.contains(&kind) => {
                let zero = words[ID_BOUND];
                words[ID_BOUND] += 1;
                words.extend([3 << 16 | Op::ConstantNull as u32, kind, zero]);
                functions.extend([5 << 16 | Op::ISub as u32, kind, id, zero, value]);
                continue;
            }
            // naga normalises only vectors.
            (Op::ExtInst, [_, kind, _, _, function @ NORMALIZE, _]) if Some(*kind) == float_type => {
                *function = GlslStd450Op::FSign as u32
            }
            // naga works out `OpSMod` in floats, which is wrong for large numbers.
            (Op::SMod, [first, ..]) => *first = with_operation(Op::SRem),
            // What a function gives that ends without `return`. As a constant, it goes before the functions.
            (Op::Undef, [first, ..]) => *first = with_operation(Op::ConstantNull),
            _ => {}
        }
        let is_in_function = operation == Op::Function || (!functions.is_empty() && operation != Op::Undef);
        if is_in_function { &mut functions } else { &mut words }.extend_from_slice(instruction);
    }
    [words, functions].concat()
}

/// naga has only finite constants. Our `isinf` and `isnan` recognise these substitutes.
fn finite(value: f32) -> f32 {
    if value.is_nan() { f32::MAX.next_down() } else { value.clamp(f32::MIN, f32::MAX) }
}
