//! A language whose tests stand among its code, as Rust's do.

use std::borrow::Cow;
use std::ops::Range;

use repoquarry_extract::{Checkpoint, Rules, Settings};
use repoquarry_language::{Answer, Conventions, DecodeError, FileRole, Language, Reading, Scanner};
use repoquarry_languages::AnyLanguage;
use repoquarry_smartcap::Difficulty;

use crate::fixture::{Fixture, put, test};

/// Python in files named `*.inline`, each of which has its tests below a line `# tests`.
struct Inline;

impl Language for Inline {
    fn conventions(&self) -> &'static Conventions {
        &Conventions {
            name: "Inline",
            extensions: &["inline"],
            project_files: &[],
            comment: "#",
            function_keyword: "def ",
            import_statement: "use .*",
            fixed_names: &[],
            stops: &[],
            has_tags: false,
            scanner_version: 1,
            resolver_version: 1,
        }
    }

    fn is_test_path(&self, _: &str) -> bool {
        false
    }

    fn classify(&self, is_test_path: bool) -> FileRole {
        FileRole { is_test: true, is_production: !is_test_path }
    }

    fn production_part<'a>(&self, file: &'a [u8]) -> Cow<'a, [u8]> {
        file[..memchr::memmem::find(file, b"# tests").unwrap_or(file.len())].into()
    }

    fn decode<'a>(&self, file: &'a [u8]) -> Result<Cow<'a, str>, DecodeError> {
        Ok(String::from_utf8_lossy(file))
    }

    fn scanner(&self) -> Box<dyn Scanner> {
        AnyLanguage::default().scanner()
    }

    fn definitions_around(&self, _: &str, _: &[usize]) -> Vec<Option<Range<usize>>> {
        unreachable!("mining does not ask")
    }

    fn structured_prefix(&self, _: &str, _: usize, _: usize) -> Option<String> {
        unreachable!("mining does not ask")
    }

    fn stored_claim(&self, _: &str, _: &str, _: &str, _: &str) -> u64 {
        unreachable!("mining does not ask")
    }

    fn target_digest(&self, _: &str) -> u64 {
        unreachable!("mining does not ask")
    }

    fn difficulty(&self, _: &str, _: &str) -> Difficulty {
        unreachable!("mining does not ask")
    }

    fn recover(&self, _: &str, _: &str, _: &str) -> Reading {
        unreachable!("the scanner has told")
    }

    fn matches(&self, _: Answer<'_>, _: Answer<'_>) -> bool {
        unreachable!("mining does not ask")
    }
}

#[test]
fn one_file_gives_rows_and_a_diff_without_its_tests() {
    let file = |code: usize, tests: usize| {
        put("lib.inline", format!("X = {code}\n# tests\n{}", test(tests)))
    };
    let history =
        [vec![file(1, 10), put("test_a.py", test(99))], vec![file(1, 20)], vec![file(2, 30)]];
    let repository = Fixture::with(&history);
    let (repository, mut kept) = (repository.open(), Vec::new());
    let rules = Rules::new(&Settings::default()).unwrap().with_languages(&[AnyLanguage(&Inline)]);
    let tip = repository.resolve(None).unwrap().unwrap();
    repository.mine(&rules, Checkpoint::default(), &tip, &mut kept).unwrap();

    let rows = kept.iter().flat_map(|commit| &commit.files).flat_map(|file| &file.rows);
    assert_eq!(Vec::from_iter(rows.map(|row| &row.target)), ["10", "20", "30"]);
    let hunks = kept.iter().map(|commit| commit.diff.rsplit("@@\n").next().unwrap());
    assert_eq!(Vec::from_iter(hunks), ["+X = 1\n", "", "-X = 1\n+X = 2\n"]);
}
