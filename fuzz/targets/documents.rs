//! JSON documents against serde_json. The first byte chooses the size of a batch.
#![no_main]

#[allow(dead_code)]
#[path = "../../tests/support/reference.rs"]
mod reference;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [batch, input @ ..] = data else { return };
    reference::check_json_document(input, usize::from(*batch) + 1);
});
