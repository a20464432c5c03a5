//! The functions of one argument that costs are made of.

/// A function that is convex or concave wherever it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Curve {
    Sqrt,
    /// log2(1 + n)
    Log,
    /// n × log2(1 + n)
    NLogN,
    Reciprocal,
    Exp,
    /// max(n, 0)
    Positive,
    /// 0 up to n = 0, and [`WALL`] above: the cost of work that cannot run.
    Wall,
}

/// Stands for infinity, which would turn into NaN when multiplied by 0.
pub(crate) const WALL: f64 = 1e250;

/// Whether a cost is that of something that can run.
pub(crate) fn is_possible(cost: f64) -> bool {
    cost < 1e200
}

impl Curve {
    pub(crate) fn value(self, n: f64) -> f64 {
        let positive = n.max(0.0);
        match self {
            Curve::Sqrt => positive.sqrt(),
            Curve::Log => log2_1p(positive),
            Curve::NLogN => positive * log2_1p(positive),
            Curve::Reciprocal => n.recip(),
            Curve::Exp => n.exp(),
            Curve::Positive => positive,
            Curve::Wall if n <= 0.0 => 0.0,
            Curve::Wall => WALL,
        }
    }
}

/// log2(1 + n) for n ≥ 0, within a few units in the last place. Unlike the C library's, it vectorises, and it
/// gives the same bits on every machine.
#[inline(always)]
pub(crate) fn log2_1p(n: f64) -> f64 {
    const SQRT_HALF: u64 = 0x3FE6_A09E_667F_3BCD;
    const TWO_TO_52: f64 = 4_503_599_627_370_496.0;
    let bits = (1.0 + n).to_bits();
    let exponent = bits.wrapping_sub(SQRT_HALF) >> 52;
    let mantissa = f64::from_bits(bits.wrapping_sub(exponent << 52));
    // For a small n, the mantissa has lost digits that n still has.
    let excess = if exponent == 0 { n } else { mantissa - 1.0 };
    let z = excess / (2.0 + excess);
    let (w, w2) = (z * z, z * z * (z * z));
    let even = 1.0 + w2 * (1.0 / 5.0 + w2 * (1.0 / 9.0 + w2 * (1.0 / 13.0 + w2 * (1.0 / 17.0))));
    let odd = 1.0 / 3.0 + w2 * (1.0 / 7.0 + w2 * (1.0 / 11.0 + w2 * (1.0 / 15.0)));
    // AVX2 cannot convert 64-bit integers, but it can place them in a mantissa.
    let whole = f64::from_bits(TWO_TO_52.to_bits() | exponent) - TWO_TO_52;
    whole + 2.0 * std::f64::consts::LOG2_E * z * (even + w * odd)
}
