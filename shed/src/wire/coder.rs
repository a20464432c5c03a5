//! A binary range coder with adaptive probabilities.

use std::hint::select_unpredictable;

/// Raw bits go through the coder in pieces of this size, which keeps the range's rounding loss small.
const PIECE_BITS: u32 = 20;
pub(crate) const SYMBOLS: usize = 16;
const FREQUENCY_BITS: u32 = 15;
const TOTAL: i16 = i16::MAX;

/// The learned chance that a decision is "no".
#[derive(Clone, Copy, Debug)]
pub(crate) struct Chance {
    of_no: u16,
    seen: u8,
}

impl Default for Chance {
    fn default() -> Self {
        Self { of_no: 1 << 15, seen: 2 }
    }
}

impl Chance {
    /// Learns quickly at first and then settles. The chance never reaches 0 or 1.
    #[inline(always)]
    fn learn(&mut self, yes: bool) {
        let shift = (self.seen | 2).ilog2();
        self.seen = self.seen.saturating_add(1);
        let (lower, higher) = (self.of_no - (self.of_no >> shift), self.of_no + (!self.of_no >> shift));
        self.of_no = select_unpredictable(yes, lower, higher);
    }
}

/// The learned frequencies of 16 symbols. Coding one takes no branch, where a chain of decisions would take
/// several that no processor can foresee.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frequencies {
    /// Where each symbol's part of `TOTAL` starts, and where the last ends.
    starts: [i16; SYMBOLS + 1],
    seen: u8,
}

/// The starts after nothing but one symbol. All others keep a unit, so that none becomes impossible.
static TARGETS: [[i16; SYMBOLS]; SYMBOLS] = {
    let (mut targets, mut at) = ([[0; SYMBOLS]; SYMBOLS], 0);
    while at < SYMBOLS * SYMBOLS {
        let (seen, symbol) = (at / SYMBOLS, at % SYMBOLS);
        targets[seen][symbol] = symbol as i16 + if symbol > seen { TOTAL - SYMBOLS as i16 } else { 0 };
        at += 1;
    }
    targets
};

impl Default for Frequencies {
    fn default() -> Self {
        // Small symbols are the likely ones.
        let start = |symbol: usize| (TOTAL as usize * symbol * (SYMBOLS + 2) / ((symbol + 2) * SYMBOLS)) as i16;
        Self { starts: std::array::from_fn(start), seen: 8 }
    }
}

impl Frequencies {
    #[inline(always)]
    fn start(&self, symbol: usize) -> u64 {
        u64::from(self.starts[symbol] as u16)
    }

    #[inline(always)]
    fn find(&self, point: i16) -> usize {
        let mut count = 0_i16;
        for &start in &self.starts[..SYMBOLS] {
            count += i16::from(start <= point);
        }
        (count - 1) as usize % SYMBOLS
    }

    #[inline(always)]
    fn learn(&mut self, symbol: usize) {
        let shift = (self.seen | 2).ilog2();
        self.seen = self.seen.saturating_add(1);
        // A plain loop over copies, which the compiler turns into two vector operations.
        let (mut starts, targets) =
            (*self.starts.first_chunk::<SYMBOLS>().expect("one more than that"), TARGETS[symbol % SYMBOLS]);
        for at in 0..SYMBOLS {
            starts[at] += (targets[at] - starts[at]) >> shift;
        }
        self.starts[..SYMBOLS].copy_from_slice(&starts);
    }
}

/// One direction of the wire. Each method takes what the sender wants to say, which a reader ignores, and
/// returns what the receiver hears.
pub(crate) trait Coder {
    const WRITES: bool;

    fn decision(&mut self, chance: &mut Chance, yes: bool) -> bool;

    fn symbol(&mut self, frequencies: &mut Frequencies, symbol: usize) -> usize;

    /// At most `PIECE_BITS` equally likely bits.
    fn piece(&mut self, bits: u32, value: u64) -> u64;

    /// The lowest `bits` bits of `value`, all equally likely.
    #[inline(always)]
    fn raw(&mut self, bits: u32, value: u64) -> u64 {
        let (mut heard, mut done) = (0, 0);
        while done + PIECE_BITS < bits {
            heard |= self.piece(PIECE_BITS, value >> done & ((1 << PIECE_BITS) - 1)) << done;
            done += PIECE_BITS;
        }
        heard | self.piece(bits - done, value >> done & ((1 << (bits - done)) - 1)) << done
    }

    /// A count up to `chances.len()`, as that many times "more".
    #[inline(always)]
    fn unary(&mut self, chances: &mut [Chance], value: u64) -> u64 {
        let mut count = 0;
        for chance in chances {
            if !self.decision(chance, value > count) {
                break;
            }
            count += 1;
        }
        count
    }

    /// A number below 2^56 whose usual size is learned (an adaptive Elias gamma code).
    fn number(&mut self, sizes: &mut Sizes, value: u64) -> u64 {
        let bits = self.unary(&mut sizes.0, u64::from((value + 1).ilog2())) as u32;
        (1 << bits | self.raw(bits, value + 1)) - 1
    }

    /// A whole number of either sign.
    fn signed(&mut self, sizes: &mut Sizes, value: i64) -> i64 {
        let size = self.number(sizes, value.unsigned_abs()) as i64;
        if size != 0 && self.raw(1, u64::from(value < 0)) == 1 { -size } else { size }
    }
}

/// The learned bit lengths of some kind of number.
#[derive(Clone, Debug)]
pub(crate) struct Sizes([Chance; 56]);

impl Default for Sizes {
    fn default() -> Self {
        Self([Chance::default(); 56])
    }
}

/// Writes one frame's payload.
pub(crate) struct Writer {
    low: u64,
    range: u64,
    words: Vec<u32>,
}

impl Default for Writer {
    fn default() -> Self {
        Self { low: 0, range: u64::MAX, words: Vec::new() }
    }
}

impl Writer {
    /// The bits written so far, rounded down.
    pub(crate) fn bits(&self) -> u64 {
        32 * self.words.len() as u64 + u64::from(self.range.leading_zeros())
    }

    /// Ends the payload with as few bytes as tell it apart, given that a reader pads it with zeros.
    pub(crate) fn finish(&mut self) -> Vec<u8> {
        let spare = (1 << self.range.ilog2()) - 1;
        self.advance(spare, u64::MAX);
        let mut bytes: Vec<u8> = self.words.iter().flat_map(|word| word.to_be_bytes()).collect();
        bytes.extend((self.low & !spare).to_be_bytes());
        bytes.truncate(bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
        *self = Self::default();
        bytes
    }

    #[inline(always)]
    fn advance(&mut self, by: u64, range: u64) {
        let (low, carried) = self.low.overflowing_add(by);
        (self.low, self.range) = (low, range);
        if carried {
            self.carry();
        }
        if range < 1 << 32 {
            self.words.push((low >> 32) as u32);
            (self.low, self.range) = (low << 32, range << 32);
        }
    }

    #[cold]
    fn carry(&mut self) {
        for word in self.words.iter_mut().rev() {
            *word = word.wrapping_add(1);
            if *word != 0 {
                break;
            }
        }
    }
}

impl Coder for Writer {
    const WRITES: bool = true;

    #[inline(always)]
    fn decision(&mut self, chance: &mut Chance, yes: bool) -> bool {
        let split = (self.range >> 16) * u64::from(chance.of_no);
        self.advance(select_unpredictable(yes, split, 0), select_unpredictable(yes, self.range - split, split));
        chance.learn(yes);
        yes
    }

    #[inline(always)]
    fn symbol(&mut self, frequencies: &mut Frequencies, symbol: usize) -> usize {
        let (unit, start) = (self.range >> FREQUENCY_BITS, frequencies.start(symbol));
        self.advance(unit * start, unit * (frequencies.start(symbol + 1) - start));
        frequencies.learn(symbol);
        symbol
    }

    #[inline(always)]
    fn piece(&mut self, bits: u32, value: u64) -> u64 {
        let range = self.range >> bits;
        self.advance(range * value, range);
        value
    }
}

/// Reads one frame's payload. Any bytes give some sequence of decisions.
#[derive(Default)]
pub(crate) struct Reader {
    payload: Vec<u8>,
    position: usize,
    code: u64,
    range: u64,
}

impl Reader {
    pub(crate) fn new(mut payload: Vec<u8>) -> Self {
        payload.resize(payload.len().next_multiple_of(4), 0);
        let mut reader = Self { payload, position: 0, code: 0, range: u64::MAX };
        reader.code = reader.word() << 32 | reader.word();
        reader
    }

    #[inline(always)]
    fn word(&mut self) -> u64 {
        let word = self.payload.as_chunks().0.get(self.position).map_or(0, |bytes| u32::from_be_bytes(*bytes));
        self.position += 1;
        word.into()
    }

    #[inline(always)]
    fn advance(&mut self, by: u64, range: u64) {
        (self.code, self.range) = (self.code - by, range);
        if range < 1 << 32 {
            (self.code, self.range) = (self.code << 32 | self.word(), range << 32);
        }
    }
}

impl Coder for Reader {
    const WRITES: bool = false;

    #[inline(always)]
    fn decision(&mut self, chance: &mut Chance, _: bool) -> bool {
        let split = (self.range >> 16) * u64::from(chance.of_no);
        let yes = self.code >= split;
        self.advance(select_unpredictable(yes, split, 0), select_unpredictable(yes, self.range - split, split));
        chance.learn(yes);
        yes
    }

    #[inline(always)]
    fn symbol(&mut self, frequencies: &mut Frequencies, _: usize) -> usize {
        let unit = self.range >> FREQUENCY_BITS;
        let symbol = frequencies.find((self.code / unit).min(TOTAL as u64 - 1) as i16);
        let start = frequencies.start(symbol);
        self.advance(unit * start, unit * (frequencies.start(symbol + 1) - start));
        frequencies.learn(symbol);
        symbol
    }

    #[inline(always)]
    fn piece(&mut self, bits: u32, _: u64) -> u64 {
        let range = self.range >> bits;
        let value = (self.code / range).min((1 << bits) - 1);
        self.advance(range * value, range);
        value
    }
}
