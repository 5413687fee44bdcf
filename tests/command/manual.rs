//! The examples in the README and the docs.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::BINARY;
use crate::support::repository;

#[test]
fn every_console_example_prints_what_it_shows() {
    let docs = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let pages = docs.chain([repository("README.md")]).map(|page| fs::read_to_string(page).unwrap());
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut count = 0;
    for page in pages {
        let blocks =
            page.split("```console").skip(1).map(|rest| rest.split_once("\n```").unwrap().0);
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap();
            let done =
                Command::new("bash").args(["-c", command]).env("PATH", &path).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&done.stdout), format!("{shown}\n"), "{command}");
            count += 1;
        }
    }
    assert!(count >= 10, "{count}");
}

#[test]
fn every_file_that_the_architecture_names_exists() {
    let page = fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let is_path = |code: &&str| {
        ["src/", "tests/", "data/", "python/"].iter().any(|folder| code.starts_with(folder))
    };
    let paths: Vec<_> = page.split('`').skip(1).step_by(2).filter(is_path).collect();
    assert!(paths.len() > 20, "{paths:?}");
    for path in paths {
        assert!(repository(path).exists(), "{path}");
    }
}
