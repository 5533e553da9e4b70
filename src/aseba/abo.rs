//! Writes `VMCODE.ABO`, the bytecode file for a Thymio's SD card. A robot accepts the file only if the versions, ids
//! and checksums in the file match its own.

use crc::{CRC_16_XMODEM, Crc};

use super::description::Description;
use super::firmware::PRODUCT_ID;

const CRC: Crc<u16> = Crc::<u16>::new(&CRC_16_XMODEM);
const FORMAT: u16 = 0;
/// The node id written in the file's header. Only firmware 9 checks this field, and every robot without a radio has id
/// 1.
const NODE_ID: u16 = 1;

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The bytes of `name`, padded with a zero to a whole number of 16-bit words.
fn text(name: &str) -> Vec<u8> {
    name.bytes().chain((name.len() % 2 == 1).then_some(0)).collect()
}

fn description_crc(node: &Description) -> u16 {
    let mut bytes = words(&[node.bytecode_size, node.variables_size, node.stack_size]);
    bytes.extend(
        node.variables
            .iter()
            .flat_map(|variable| [words(&[variable.size]), text(&variable.name)].concat()),
    );
    bytes.extend(node.events.iter().flat_map(|event| text(event)));
    for native in &node.natives {
        bytes.extend(text(&native.name));
        for parameter in &native.parameters {
            bytes.extend([words(&[parameter.size as u16]), text(&parameter.name)].concat());
        }
    }
    CRC.checksum(&bytes)
}

pub fn write(node: &Description, firmware: u16, bytecode: &[u16]) -> Vec<u8> {
    let name_crc = CRC.checksum(&text(&node.name));
    let code = words(bytecode);
    let header = [
        FORMAT,
        node.protocol,
        PRODUCT_ID as u16,
        firmware,
        NODE_ID,
        name_crc,
        description_crc(node),
    ];
    [
        b"ABO\0".to_vec(),
        words(&header),
        words(&[bytecode.len() as u16]),
        code.clone(),
        words(&[CRC.checksum(&code)]),
    ]
    .concat()
}
