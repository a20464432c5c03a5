//! Exact values, each in the narrowest of a few widths that holds it.

use super::{
    coder::{Chance, Coder},
    grid::nearest,
};
use crate::limits;

/// A 1-byte and a 2-byte integer, 4 bytes of ten-thousandths, a single and a double.
const FORM_BITS: [u32; 5] = [8, 16, 32, 32, 64];
const FIXED_POINT: f64 = 1e4;

/// The learned widths of one attribute's values.
#[derive(Clone, Default)]
pub(crate) struct LiteralModel([Chance; 4]);

impl LiteralModel {
    #[inline]
    pub(crate) fn code<C: Coder>(&mut self, coder: &mut C, value: f64) -> f64 {
        let (form, bits) = if C::WRITES { narrowest(value) } else { (0, 0) };
        let form = coder.unary(&mut self.0, form as u64) as usize;
        let bits = coder.raw(FORM_BITS[form], bits);
        let value = match form {
            0 => f64::from(bits as i8),
            1 => f64::from(bits as i16),
            2 => f64::from(bits as i32) / FIXED_POINT,
            3 => f64::from(f32::from_bits(bits as u32)),
            _ => f64::from_bits(bits),
        };
        if value.abs() <= limits::MAGNITUDE { value } else { 0.0 }
    }
}

/// The bits that this value takes when it is sent as it is.
pub(crate) fn width_bits(value: f64) -> f64 {
    FORM_BITS[narrowest(value).0].into()
}

#[inline]
fn narrowest(value: f64) -> (usize, u64) {
    let (whole, fixed) = (value as i16, nearest(value * FIXED_POINT) as i32);
    if f64::from(whole) == value {
        (usize::from(i8::try_from(whole).is_err()), whole as u64)
    } else if f64::from(fixed) / FIXED_POINT == value {
        (2, fixed as u64)
    } else if f64::from(value as f32) == value {
        (3, (value as f32).to_bits().into())
    } else {
        (4, value.to_bits())
    }
}
