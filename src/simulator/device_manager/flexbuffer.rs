//! Encodes and decodes the values of variables and events, which the Device Manager's protocol carries as FlexBuffers.
//!
//! The `flexbuffers` library is not used, because it writes a list of numbers as a typed vector. The real Device
//! Manager never sends a typed vector, and tdmclient cannot read one.

use super::flatbuffer::{MAX_ENTRIES, unsigned};

const NULL: u8 = 0;
const INT: u8 = 1;
const UINT: u8 = 2;
const VECTOR: u8 = 10;
const VECTOR_INT: u8 = 11;
const VECTOR_UINT: u8 = 12;
/// The type codes of fixed-length vectors, which hold two, three or four values with no length prefix. Each length has
/// three codes: signed, unsigned and floating-point, in that order.
const FIXED_VECTORS: std::ops::RangeInclusive<u8> = 16..=24;

/// Decodes a FlexBuffer into Aseba values. Null gives an empty list, and a single number gives a list of one. Returns
/// `None` if the buffer is malformed, or holds anything that an Aseba variable cannot.
pub fn decode(buffer: &[u8]) -> Option<Vec<i16>> {
    let [body @ .., packed_type, root_width @ (1 | 2 | 4 | 8)] = buffer else {
        return None;
    };
    let root_width = usize::from(*root_width);
    let root = body.len().checked_sub(root_width)?;
    let kind = packed_type >> 2;
    match kind {
        NULL => return Some(Vec::new()),
        INT | UINT => return Some(vec![number(body, root, root_width, kind)?]),
        _ => {}
    }
    let width = 1 << (packed_type & 3);
    let first = root.checked_sub(usize::try_from(unsigned(body, root, root_width).ok()?).ok()?)?;
    let stated_length = || usize::try_from(unsigned(body, first.checked_sub(width)?, width).ok()?).ok();
    let (length, common_kind) = match kind {
        VECTOR => (stated_length()?, None),
        VECTOR_INT => (stated_length()?, Some(INT)),
        VECTOR_UINT => (stated_length()?, Some(UINT)),
        _ if FIXED_VECTORS.contains(&kind) => {
            let place = kind - FIXED_VECTORS.start();
            (usize::from(place / 3 + 2), Some(INT + place % 3))
        }
        _ => return None,
    };
    if length > MAX_ENTRIES {
        return None;
    }
    let element = |index: usize| {
        let own_kind = || Some(body.get(first + length * width + index)? >> 2);
        number(body, first + index * width, width, common_kind.or_else(own_kind)?)
    };
    (0..length).map(element).collect()
}

fn number(buffer: &[u8], at: usize, width: usize, kind: u8) -> Option<i16> {
    let bits = unsigned(buffer, at, width).ok()?;
    let unused = 64 - 8 * width;
    match kind {
        INT => ((bits << unused) as i64 >> unused).try_into().ok(),
        UINT => bits.try_into().ok(),
        _ => None,
    }
}

/// Encodes the values as an untyped FlexBuffer vector with the narrowest elements that fit. An empty list is encoded as
/// null.
pub fn encode(values: &[i16]) -> Vec<u8> {
    if values.is_empty() {
        return vec![0, NULL << 2, 1];
    }
    let is_narrow = values.len() <= usize::from(u8::MAX) && values.iter().all(|value| i8::try_from(*value).is_ok());
    let width_code = u8::from(!is_narrow);
    let width = 1 << width_code;
    let mut buffer = Vec::new();
    for word in std::iter::once(values.len() as i16).chain(values.iter().copied()) {
        buffer.extend_from_slice(&word.to_le_bytes()[..width]);
    }
    buffer.extend(values.iter().map(|_| INT << 2 | width_code));
    let root_width = if buffer.len() - width <= usize::from(u8::MAX) {
        1
    } else {
        2
    };
    buffer.resize(buffer.len().next_multiple_of(root_width), 0);
    let way_back = (buffer.len() - width) as u16;
    buffer.extend_from_slice(&way_back.to_le_bytes()[..root_width]);
    buffer.extend([VECTOR << 2 | width_code, root_width as u8]);
    buffer
}

pub fn encode_number(value: i16) -> Vec<u8> {
    let [low, high] = value.to_le_bytes();
    vec![low, high, INT << 2 | 1, 2]
}
