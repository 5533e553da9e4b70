use proptest::prelude::*;

use super::*;
use crate::testing::seeded_cases;

fn decode_all(bytes: &mut BytesMut) -> Vec<Frame> {
    std::iter::from_fn(|| Codec::next_frame(bytes)).collect()
}

const READ: [u8; 12] = [6, 0, 0, 0, 0x0B, 0xA0, 0x3C, 0x81, 86, 0, 2, 0];

fn read() -> Frame {
    Frame {
        source: 0,
        message: Message::Request {
            to: 33084,
            request: Request::GetVariables { start: 86, count: 2 },
        },
    }
}

#[test]
fn a_request_has_the_bytes_of_the_specification() {
    let mut bytes = BytesMut::new();
    Codec::put_frame(&read(), &mut bytes);
    assert_eq!(bytes[..], READ);
}

#[test]
fn half_a_frame_waits_for_the_rest() {
    for cut in 0..READ.len() {
        let mut bytes = BytesMut::from(&READ[..cut]);
        assert_eq!(decode_all(&mut bytes), []);
        bytes.put_slice(&READ[cut..]);
        assert_eq!(decode_all(&mut bytes), [read()]);
    }
}

#[test]
fn a_modems_greeting_is_stepped_past() {
    let mut bytes = BytesMut::from(&[b"AT+GCAP\r\n\xff".as_slice(), &READ].concat()[..]);
    assert_eq!(decode_all(&mut bytes), [read()]);
}

proptest! {
    #![proptest_config(seeded_cases(2000))]

    #[test]
    fn no_stream_makes_the_buffer_grow(chunks in prop::collection::vec(prop::collection::vec(
        prop_oneof![0..4u8, Just(0x90), Just(0xA0), any::<u8>()], 0..200), 0..12))
    {
        let mut bytes = BytesMut::new();
        for chunk in chunks {
            bytes.put_slice(&chunk);
            decode_all(&mut bytes);
            prop_assert!(bytes.len() < HEADER + MAX_PAYLOAD);
        }
    }

    #[test]
    fn whatever_decodes_survives_encoding(
        kind in prop_oneof![0..3u16, 0x9000..0x9010u16, 0xA000..0xA018u16],
        payload in prop::collection::vec(0..4u8, 0..18),
    ) {
        if let Ok((_, message)) = message(kind, &payload) {
            let frame = Frame { source: 7, message };
            let mut bytes = BytesMut::new();
            Codec::put_frame(&frame, &mut bytes);
            prop_assert_eq!(decode_all(&mut bytes), [frame]);
        }
    }
}
