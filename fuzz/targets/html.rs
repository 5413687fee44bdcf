//! Web pages. The first byte chooses the size of a batch.
#![no_main]

#[allow(dead_code)]
#[path = "../../tests/support/reference.rs"]
mod reference;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [batch, input @ ..] = data else { return };
    reference::check_html(input, usize::from(*batch) + 1);
});
