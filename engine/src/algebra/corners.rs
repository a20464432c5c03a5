//! Arithmetic on the four corners of a tile at once.

/// Values at (x0, y0), (x1, y0), (x0, y1) and (x1, y1).
pub(crate) type Corners = [f64; 4];

#[inline(always)]
pub(crate) fn zip(a: Corners, b: Corners, combine: impl Fn(f64, f64) -> f64) -> Corners {
    [combine(a[0], b[0]), combine(a[1], b[1]), combine(a[2], b[2]), combine(a[3], b[3])]
}

/// Unlike `f64::min`, one instruction.
#[inline(always)]
pub(crate) fn lesser(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

#[inline(always)]
pub(crate) fn greater(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

#[inline(always)]
pub(crate) fn add(a: Corners, b: Corners) -> Corners {
    zip(a, b, |a, b| a + b)
}

#[inline(always)]
pub(crate) fn subtract(a: Corners, b: Corners) -> Corners {
    zip(a, b, |a, b| a - b)
}

#[inline(always)]
pub(crate) fn exceeds(a: Corners, b: Corners) -> bool {
    (a[0] > b[0]) & (a[1] > b[1]) & (a[2] > b[2]) & (a[3] > b[3])
}

#[inline(always)]
pub(crate) fn total([a, b, c, d]: Corners) -> f64 {
    (a + b) + (c + d)
}
