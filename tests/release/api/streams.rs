//! These tests pin what `crack_stream` reads, and the errors that it returns.

use std::io::{self, ErrorKind, Read, Write};

use decaesar::{Keys, crack_stream};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::cracker;
use crate::{PLAIN, SHIFTED};

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn gzip_zstd_and_utf_16_are_recognised() {
    let zstd = zstd::encode_all(SHIFTED.as_bytes(), 0).unwrap();
    let utf_16 = SHIFTED.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [gzip(SHIFTED), zstd, utf_16] {
        let mut output = Vec::new();
        crack_stream(&cracker(|_| {}), &*input, &mut output).unwrap();
        assert_eq!(output, PLAIN.as_bytes());
    }
}

#[test]
fn a_stream_may_have_one_key() {
    let input = format!("{SHIFTED}\n{SHIFTED}\nthe\n");
    let mut output = Vec::new();
    crack_stream(&cracker(|o| o.keys = Keys::One), input.as_bytes(), &mut output).unwrap();
    assert_eq!(output, format!("{PLAIN}\n{PLAIN}\nqeb\n").into_bytes());
}

#[test]
fn a_damaged_input_is_invalid_data_after_its_text_is_written() {
    let input = gzip(&format!("{SHIFTED}\n"));
    let mut output = Vec::new();
    let done = crack_stream(&cracker(|_| {}), &input[..input.len() - 4], &mut output);
    assert_eq!(done.unwrap_err().kind(), ErrorKind::InvalidData);
    assert_eq!(output, format!("{PLAIN}\n").into_bytes());
}

#[test]
fn the_error_of_the_reader_or_the_writer_is_returned() {
    struct Stalled;
    impl Read for Stalled {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(ErrorKind::TimedOut.into())
        }
    }
    let cracker = cracker(|_| {});
    let done = crack_stream(&cracker, Stalled, io::sink());
    assert_eq!(done.unwrap_err().kind(), ErrorKind::TimedOut);
    let done = crack_stream(&cracker, SHIFTED.as_bytes(), &mut [0; 4][..]);
    assert_eq!(done.unwrap_err().kind(), ErrorKind::WriteZero);
}
