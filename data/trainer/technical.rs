//! The words of programs and their manuals, counted in the files of some Debian packages.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use decaesar::internal::{Role, each_word};
use flate2::read::GzDecoder;
use regex::Regex;

/// A word in fewer files of a package than this is one author's own, or a piece of encoded data.
const FEWEST_FILES: u32 = 3;
/// A longer line is a table or minified code.
const LONGEST_LINE: usize = 160;
/// Folders of other languages' text, and of data.
const SKIPPED: [&str; 6] = ["locale", "testdata", "unicore", "Unicode", "vendor", "static"];
/// Files with these endings are source code or text. Manual pages are told by their folder.
const ENDINGS: [&str; 9] = ["py", "go", "rb", "pm", "pod", "js", "h", "txt", "zsh"];

pub fn files(folder: &Path, found: &mut Vec<PathBuf>) -> crate::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let is_skipped = SKIPPED.iter().any(|name| entry.file_name() == *name);
        match entry.file_type()? {
            kind if kind.is_dir() && !is_skipped => files(&entry.path(), found)?,
            kind if kind.is_file() => found.push(entry.path()),
            _ => {}
        }
    }
    Ok(())
}

/// The text of a source file, a shell's completions or a manual page, without roff's requests.
fn text(path: &Path, markup: &Regex) -> crate::Result<String> {
    let is_in = |folder: &str| path.iter().any(|part| part == folder);
    let ending = path.extension().and_then(|ending| ending.to_str()).unwrap_or("");
    let mut bytes = Vec::new();
    if ending == "gz" && is_in("man") {
        GzDecoder::new(fs::File::open(path)?).read_to_end(&mut bytes)?;
        return Ok(markup.replace_all(&String::from_utf8_lossy(&bytes), " ").into_owned());
    } else if ENDINGS.contains(&ending) || is_in("completions") || is_in("Completion") {
        bytes = fs::read(path)?;
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Each word's weight in each role, where every package in `folder` has the same say.
pub fn count(folder: &Path) -> crate::Result<BTreeMap<(String, Role), f64>> {
    let (mut all, mut packages) = (BTreeMap::new(), Vec::new());
    for package in fs::read_dir(folder)? {
        packages.push(package?.path());
    }
    packages.sort();
    let markup = Regex::new(r"(?m)^[.']\S*|\\(f\(..|f.|\*?\(..|\[\w*\]|.)")?;
    for package in packages {
        let (mut paths, mut seen) = (Vec::new(), BTreeMap::<_, (u32, f64)>::new());
        files(&package, &mut paths)?;
        paths.sort();
        for path in &paths {
            let mut own = BTreeMap::<_, f64>::new();
            for line in text(path, &markup)?.lines().filter(|line| line.len() <= LONGEST_LINE) {
                // Letters beside digits are mostly hex.
                for token in line.split(|c: char| !c.is_alphanumeric()) {
                    if !token.trim_end_matches(char::is_numeric).contains(char::is_numeric) {
                        // With a second word, it is not in the role of one that stands alone.
                        each_word(format!("{token} x").as_bytes(), |word, role| {
                            *own.entry((word.to_owned(), role)).or_default() +=
                                f64::from(word.len() > 1);
                        });
                    }
                }
            }
            // A name that a file repeats says little more of the language each time.
            for (word, count) in own {
                let (files, weight) = seen.entry(word).or_default();
                (*files, *weight) = (*files + 1, *weight + count.sqrt());
            }
        }
        seen.retain(|_, &mut (files, _)| files >= FEWEST_FILES);
        let total: f64 = seen.values().map(|entry| entry.1).sum();
        for (word, (_, weight)) in seen {
            *all.entry(word).or_default() += weight / total;
        }
    }
    Ok(all)
}
