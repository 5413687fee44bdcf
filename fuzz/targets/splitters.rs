//! Splitters and field readers against the plain reference. The first two bytes choose the reader
//! and the size of a batch.
#![no_main]

#[allow(dead_code)]
#[path = "../../tests/support/reference.rs"]
mod reference;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [reader, batch, input @ ..] = data else { return };
    let checks =
        [reference::check_splitters, reference::check_json_fields, reference::check_csv_fields];
    checks[usize::from(*reader) % checks.len()](input, usize::from(*batch) + 1);
});
