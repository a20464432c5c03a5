//! Gap lists: rising slots as the differences between them, in as many bytes as each needs.

use crate::table::Slot;

const MORE: u8 = 0x80;

/// Appends a list. A member is certain if whatever event reaches the list matches it.
pub(super) fn write(bytes: &mut Vec<u8>, members: impl Iterator<Item = (Slot, bool)>) {
    let mut end = 0;
    for (slot, is_certain) in members {
        // A gap is at least 1, which leaves 0 to end the list.
        let mut code = (slot + 1 - end) << 1 | u32::from(is_certain);
        end = slot + 1;
        while code >= MORE.into() {
            bytes.push(code as u8 | MORE);
            code >>= 7;
        }
        bytes.push(code as u8);
    }
    bytes.push(0);
}

/// Reads the list at the start of `bytes`.
#[inline]
pub(super) fn read(bytes: &[u8], certain: &mut Vec<Slot>, uncertain: &mut Vec<Slot>) {
    let (mut end, mut code, mut shift) = (0, 0, 0);
    for &byte in bytes.iter().take_while(|&&byte| byte != 0) {
        code |= u32::from(byte & !MORE) << shift;
        shift += 7;
        if byte & MORE == 0 {
            end += code >> 1;
            if code & 1 == 1 {
                certain.push(end - 1)
            } else {
                uncertain.push(end - 1)
            }
            (code, shift) = (0, 0);
        }
    }
}
