//! Tests of every back end that this processor runs, against the plain kernel or against a
//! definition that is written out here.

use fastrand::Rng;

use super::*;
use crate::base::{Buffer, Message};

const ROUNDS: u64 = 300;

/// Up to `most` random bytes. Most are letters, marks and line ends, but any byte may occur.
fn text(random: &mut Rng, most: usize) -> Vec<u8> {
    let common = b"etaoinETAOINazAZ@[`{  \n\r\"\\";
    let rare = random.u8(1..100);
    let byte = |random: &mut Rng| {
        if random.u8(..) < rare { random.u8(..) } else { common[random.usize(..common.len())] }
    };
    (0..random.usize(..=most)).map(|_| byte(random)).collect()
}

/// Random messages, in order, in a batch of `len` bytes. Some touch its first or its last byte.
fn messages(random: &mut Rng, len: usize) -> Vec<Message> {
    let mut messages = Vec::new();
    let mut start = 0;
    while start <= len {
        let longest = [3, 40, 300][random.usize(..3)];
        let end = len.min(start + random.usize(..=longest));
        messages.push(Message::new(start..end, 0));
        start = end + random.usize(usize::from(end == len)..3);
    }
    messages
}

fn for_every_kernel(mut check: impl FnMut(Kernel, &mut Rng)) {
    for kernel in Kernel::available() {
        (0..ROUNDS).for_each(|seed| check(kernel, &mut Rng::with_seed(seed)));
    }
}

/// CI names the kernel that each emulated processor must get, so none is skipped unnoticed.
#[test]
fn the_fastest_kernel_is_chosen() {
    let expected = std::env::var("DECAESAR_TEST_KERNEL").ok();
    let vector = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));
    assert_eq!(Kernel::default().name() != "table", vector);
    assert!(expected.is_none_or(|name| name == Kernel::default().name()), "{}", Kernel::default());
}

#[test]
fn rotation_equals_its_table() {
    let rings = [
        Ring { first: b'a', len: 26, cased: true, upper: false },
        Ring { first: b'a', len: 26, cased: true, upper: true },
        Ring { first: b'!', len: 94, cased: false, upper: false },
        Ring { first: b' ', len: 95, cased: false, upper: false },
        Ring { first: b'c', len: 5, cased: true, upper: false },
    ];
    let rings = rings.map(|ring| {
        let Ring { first, len, cased, upper } = ring;
        let turn = |byte: u8, steps: u8| {
            let small = if cased { byte.to_ascii_lowercase() } else { byte };
            if !(first..first + len).contains(&small) {
                return byte;
            }
            let moved = first + (small - first + steps) % len;
            if upper || small != byte { moved.to_ascii_uppercase() } else { moved }
        };
        let tables: Vec<ByteMap> =
            (0..len).map(|steps| std::array::from_fn(|byte| turn(byte as u8, steps))).collect();
        (ring, tables)
    });
    for_every_kernel(|kernel, random| {
        let (ring, tables) = &rings[random.usize(..rings.len())];
        let bytes = text(random, 700);
        let pieces: Vec<_> = messages(random, bytes.len())
            .iter()
            .map(|m| (m.range(), random.u8(..ring.len)))
            .collect();
        let mut expected = Vec::new();
        for (range, steps) in &pieces {
            expected.extend(
                bytes[range.clone()]
                    .iter()
                    .map(|&byte| tables[usize::from(*steps)][usize::from(byte)]),
            );
            expected.push(b'\n');
        }
        let mut out = Buffer::default();
        kernel.rotate::<true>(*ring, tables, &bytes, pieces.into_iter(), expected.len(), &mut out);
        assert_eq!(*out, expected, "{kernel} {ring:?}");
    });
}

#[test]
fn line_ends_are_lf_crlf_and_lone_cr() {
    for_every_kernel(|kernel, random| {
        let bytes = if random.u8(..10) == 0 {
            vec![b'\n'; random.usize(..3000)]
        } else {
            text(random, 3000)
        };
        let is_end = |&i: &usize| {
            bytes[i] == b'\n' || (bytes[i] == b'\r' && bytes.get(i + 1) != Some(&b'\n'))
        };
        let mut ends = Vec::new();
        let seen = kernel.line_ends(&bytes, &mut ends);
        assert_eq!(
            [seen.carriage_return, seen.escape],
            [bytes.contains(&b'\r'), crate::base::terminal::sequences(&bytes).next().is_some()],
            "{kernel}"
        );
        assert_eq!(
            ends,
            (0..bytes.len()).filter(is_end).map(|i| i as u32).collect::<Vec<_>>(),
            "{kernel}"
        );
    });
}

#[test]
fn the_first_byte_between_two_is_found() {
    for_every_kernel(|kernel, random| {
        let bytes = text(random, 400);
        let least = random.u8(..);
        let most = least.saturating_add(random.u8(..4));
        let is_between = |byte: u8| (least..=most).contains(&byte);
        let expected = bytes.iter().position(|&byte| is_between(byte));
        assert_eq!(kernel.find_between(least, most, &bytes), expected, "{kernel}");
        assert_eq!(crate::base::text::has_any(&bytes, is_between), expected.is_some());
    });
}

#[test]
fn tidy_rows_are_those_that_the_plain_reader_finds() {
    let pieces =
        ["a", "text ", ",", ",", "\n", "\r\n", ",\"a, \"\"b\"\"\",", "\n\"\"\n", "\"", "\t"];
    for_every_kernel(|kernel, random| {
        let kinds = random.usize(8..=10);
        let text =
            String::from_iter((0..random.usize(..120)).map(|_| pieces[random.usize(..kinds)]));
        let delimiter = if random.bool() { b',' } else { b'\t' };
        let text = if delimiter == b',' { text } else { text.replace(',', "\t") };
        let [expected, got] = [Kernel::Table, kernel].map(|kernel| {
            let mut delimiters = Vec::new();
            (kernel.tidy_rows(text.as_bytes(), delimiter, Some(&mut delimiters)), delimiters)
        });
        assert_eq!(got, expected, "{kernel} {text:?}");
    });
}

#[test]
fn a_copy_stops_at_the_first_byte_that_json_cannot_take() {
    for_every_kernel(|kernel, random| {
        let mut bytes = vec![b'x'; random.usize(1..300)];
        let at = random.usize(..bytes.len());
        let len = random.usize(..=bytes.len());
        let odd = random.u8(..);
        bytes[at] = odd;
        let stops = odd.is_ascii_control() || !odd.is_ascii() || odd == b'"' || odd == b'\\';
        let expected = if stops { len.min(at) } else { len };
        let mut out = Buffer::default();
        assert_eq!(kernel.copy_until_escape(&bytes, len, &mut out), expected, "{kernel} {odd}");
        assert_eq!(*out, bytes[..expected]);
    });
}

#[test]
fn a_pair_sample_equals_the_plain_one_whatever_surrounds_the_message() {
    let mut random = Rng::with_seed(1);
    // The three tables have low costs, costs that saturate, and costs that often single out shift
    // 7.
    let costs: [fn(usize) -> u8; 3] =
        [|_| 8, |_| MAX_ROW_COST, |at| if at % LANES == 7 { 4 } else { 8 }];
    let tables =
        costs.map(|most| (0..SAMPLE_ROWS).map(|at| random.u8(..=most(at))).collect::<Vec<_>>());
    for_every_kernel(|kernel, random| {
        let rows = tables[random.usize(..3)].first_chunk().unwrap();
        let bytes = text(random, 3000);
        let mut messages = messages(random, bytes.len());
        messages.extend(vec![Message::default(); random.usize(..70)]);
        let shortest = random.u8(1..20);
        let sample = |kernel: Kernel, bytes: &[u8], messages: &[Message]| {
            let mut groups = Vec::new();
            kernel.sample(rows, bytes, messages, shortest, &mut groups);
            Vec::from_iter((0..messages.len()).map(|number| groups[number / 32].get(number % 32)))
        };
        for (got, message) in sample(kernel, &bytes, &messages).into_iter().zip(&messages) {
            let text = &bytes[message.range()];
            let alone = sample(Kernel::Table, text, &[Message::new(0..text.len(), 0)]);
            assert_eq!([got], *alone, "{kernel} {text:?}");
        }
    });
}

#[test]
fn a_tally_of_pairs_is_the_sum_of_their_costs() {
    let mut table = PairTable::zeroed();
    let mut random = Rng::with_seed(1);
    table.costs[..500].fill_with(|| random.u8(..=MAX_ROW_COST));
    table.costs[500..700].fill(MAX_ROW_COST);
    for pair in (0..25).map(|i| [i / 5, i % 5]) {
        let row = if pair == [0, 0] { 500 } else { random.u16(..500) };
        table.set(pair, PairCosts { row, others: [MAX_ROW_COST, random.u8(..=MAX_ROW_COST)] });
    }
    for_every_kernel(|kernel, random| {
        let pairs = if random.u8(..20) == 0 { 2048 } else { 8 * random.usize(..12) };
        let kinds = random.u8(1..=5);
        let symbols: Vec<u8> = (0..=pairs).map(|_| random.u8(..kinds)).collect();
        let mut totals = vec![7; LANES * random.usize(1..=4)];
        let mut others = [7; 2];
        kernel.tally_pairs(&table, &symbols, &mut totals, &mut others);
        let sum = |cost: &dyn Fn(PairCosts) -> u8| {
            7 + symbols.array_windows().map(|&pair| u32::from(cost(table.get(pair)))).sum::<u32>()
        };
        assert_eq!(others, [0, 1].map(|i| sum(&|costs| costs.others[i])), "{kernel}");
        for (lane, &total) in totals.iter().enumerate() {
            assert_eq!(total, sum(&|costs| table.costs[usize::from(costs.row) + lane]), "{kernel}");
        }
    });
}

#[test]
fn a_tally_of_letters_is_the_sum_of_their_rows() {
    let mut random = Rng::with_seed(1);
    let rows = [(); 256].map(|()| {
        std::array::from_fn(|lane| {
            random.u16(..=MOST_LETTER_COST) | if lane == 0 { MOST_LETTER_COST } else { 0 }
        })
    });
    for_every_kernel(|kernel, random| {
        let bytes = text(random, 100);
        let mut totals = [7; LANES];
        kernel.tally_letters(&rows, &bytes, &mut totals);
        let sum = |lane| {
            7 + bytes.iter().map(|&byte| u32::from(rows[usize::from(byte)][lane])).sum::<u32>()
        };
        assert_eq!(totals, std::array::from_fn(sum), "{kernel}");
    });
}

#[test]
fn a_page_is_looked_up_as_its_characters_are() {
    let whole = ["ж", "Ё", "я", "ѿ", "é", "—", "a", " "].map(str::as_bytes);
    let pieces = [&whole[..], &[b"\xD0", b"\xB6"]].concat();
    for_every_kernel(|kernel, random| {
        let bytes = (0..random.usize(..700))
            .map(|_| pieces[random.usize(..10)])
            .collect::<Vec<_>>()
            .concat();
        let map = [(); 128].map(|()| random.u8(..128));
        for first in [0, 0x400] {
            let entry = |c: char| map.get(u32::from(c).wrapping_sub(first) as usize).copied();
            let mut symbols = Vec::new();
            let mut rotated = Vec::new();
            for chunk in bytes.utf8_chunks() {
                for c in chunk.valid().chars() {
                    let others = std::iter::repeat_n(200 + u8::from(!c.is_ascii()), c.len_utf8());
                    symbols.extend(entry(c).map_or(others.collect(), |entry| vec![entry]));
                    let turned =
                        entry(c).map_or(c, |code| char::from_u32(first + u32::from(code)).unwrap());
                    rotated.extend(turned.to_string().bytes());
                }
                symbols.extend(chunk.invalid().iter().map(|_| 201));
                rotated.extend(chunk.invalid());
            }
            let page = CodePage { first, map };
            let mut out = Buffer::default();
            kernel.symbols(&page, 200, &bytes, &mut out);
            assert_eq!(*out, symbols, "{kernel}");
            if first > 0 {
                out.truncate(0);
                kernel.rotate_page(&page, &bytes, &mut out);
                assert_eq!(*out, rotated, "{kernel}");
            }
        }
    });
}
