//! Reads and writes FlatBuffers without generated code. The `flatbuffers` library does the writing. The reading is done
//! here, because reading through the library needs `unsafe`.

use flatbuffers::{FlatBufferBuilder, UnionWIPOffset, WIPOffset, field_index_to_field_offset};

/// The most entries that a list in a received message may have. A list's entries may all point to the same bytes, so a
/// limit on the message's size does not limit the size of its decoded contents.
pub const MAX_ENTRIES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("its message is malformed, or lists more than {MAX_ENTRIES} things")]
pub struct Malformed;

/// Reads a little-endian unsigned integer of `width` bytes at the offset `at`.
pub fn unsigned(buffer: &[u8], at: usize, width: usize) -> Result<u64, Malformed> {
    let bytes = buffer.get(at..).and_then(|rest| rest.get(..width)).ok_or(Malformed)?;
    Ok(bytes
        .iter()
        .rev()
        .fold(0, |number, byte| number << 8 | u64::from(*byte)))
}

/// A FlatBuffers table in a received message. Its fields are numbered in the schema's order, and every access is
/// bounds-checked.
#[derive(Clone, Copy)]
pub struct FlatTable<'a> {
    buffer: &'a [u8],
    at: usize,
}

impl<'a> FlatTable<'a> {
    pub fn root(buffer: &'a [u8]) -> Result<Self, Malformed> {
        let start = Self { buffer, at: 0 };
        Ok(Self {
            buffer,
            at: start.follow(0)?,
        })
    }

    fn follow(self, at: usize) -> Result<usize, Malformed> {
        at.checked_add(unsigned(self.buffer, at, 4)? as usize).ok_or(Malformed)
    }

    /// Returns the offset in the buffer of the field with this number, or `None` if the sender omitted the field.
    fn field(self, number: usize) -> Result<Option<usize>, Malformed> {
        let distance = unsigned(self.buffer, self.at, 4)? as i32;
        let vtable = self.at.checked_add_signed(-(distance as isize)).ok_or(Malformed)?;
        let entry = 4 + 2 * number;
        if entry + 2 > unsigned(self.buffer, vtable, 2)? as usize {
            return Ok(None);
        }
        let offset = unsigned(self.buffer, vtable + entry, 2)? as usize;
        Ok((offset != 0).then_some(self.at + offset))
    }

    pub fn number(self, field: usize, width: usize) -> Result<Option<u32>, Malformed> {
        let read = |at| Ok(unsigned(self.buffer, at, width)? as u32);
        self.field(field)?.map(read).transpose()
    }

    pub fn table(self, field: usize) -> Result<Option<Self>, Malformed> {
        let table = |at| {
            Ok(Self {
                at: self.follow(at)?,
                ..self
            })
        };
        self.field(field)?.map(table).transpose()
    }

    /// Returns the offset of the first entry of the list in `field`, and the number of entries. An omitted list is
    /// empty.
    fn list(self, field: usize) -> Result<(usize, usize), Malformed> {
        let Some(at) = self.field(field)? else {
            return Ok((0, 0));
        };
        let list = self.follow(at)?;
        let length = unsigned(self.buffer, list, 4)? as usize;
        Ok((list + 4, length))
    }

    pub fn bytes(self, field: usize) -> Result<&'a [u8], Malformed> {
        let (first, length) = self.list(field)?;
        self.buffer[first..].get(..length).ok_or(Malformed)
    }

    pub fn tables(self, field: usize) -> Result<Vec<Self>, Malformed> {
        let (first, length) = self.list(field)?;
        if length > MAX_ENTRIES {
            return Err(Malformed);
        }
        let table = |entry: usize| {
            Ok(Self {
                at: self.follow(first + 4 * entry)?,
                ..self
            })
        };
        (0..length).map(table).collect()
    }
}

/// The value of one field of a FlatBuffers table that is being built for sending.
#[derive(Clone, Debug)]
pub enum Field {
    Absent,
    Byte(u8),
    Short(u16),
    Int(u32),
    Long(u64),
    Bytes(Vec<u8>),
    Text(String),
    Table(Vec<Field>),
    Tables(Vec<Vec<Field>>),
}

pub fn build(root: &[Field]) -> Vec<u8> {
    let mut builder = FlatBufferBuilder::new();
    let table = build_table(&mut builder, root);
    builder.finish_minimal(table);
    builder.finished_data().to_vec()
}

fn build_table(builder: &mut FlatBufferBuilder<'_>, fields: &[Field]) -> WIPOffset<UnionWIPOffset> {
    // The strings, vectors and tables that this table refers to must be built before this table is started.
    let targets: Vec<_> = fields.iter().map(|field| build_target(builder, field)).collect();
    let start = builder.start_table();
    for (number, (field, target)) in (0..).zip(fields.iter().zip(targets)) {
        let slot = field_index_to_field_offset(number);
        match (field, target) {
            (_, Some(target)) => builder.push_slot_always(slot, target),
            (Field::Byte(value), _) => builder.push_slot_always(slot, *value),
            (Field::Short(value), _) => builder.push_slot_always(slot, *value),
            (Field::Int(value), _) => builder.push_slot_always(slot, *value),
            (Field::Long(value), _) => builder.push_slot_always(slot, *value),
            _ => {}
        }
    }
    builder.end_table(start).as_union_value()
}

fn build_target(builder: &mut FlatBufferBuilder<'_>, field: &Field) -> Option<WIPOffset<UnionWIPOffset>> {
    Some(match field {
        Field::Bytes(bytes) => builder.create_vector(bytes).as_union_value(),
        Field::Text(text) => builder.create_string(text).as_union_value(),
        Field::Table(fields) => build_table(builder, fields),
        Field::Tables(tables) => {
            let built: Vec<_> = tables.iter().map(|fields| build_table(builder, fields)).collect();
            builder.create_vector(&built).as_union_value()
        }
        Field::Absent | Field::Byte(_) | Field::Short(_) | Field::Int(_) | Field::Long(_) => return None,
    })
}
