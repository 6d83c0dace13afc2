//! Seeded random histories.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::fixture::{Edits, put, put_as, remove};

const FOLDERS: [&str; 5] = ["", "a/", "a.b/", "a/b c/", "venv/"];
const NAMES: [&str; 7] = ["a.py", "b.py", "c.py", "é.md", "d e.rst", "f\".py", "g.txt"];

#[derive(Clone, Default)]
struct File {
    lines: Vec<String>,
    is_executable: bool,
    has_crlf: bool,
    /// A last line without a line end.
    stub: String,
}

/// Commits that edit, copy, rename and delete both production files and tests.
pub(crate) fn history(seed: u64, commits: usize) -> Vec<Edits> {
    let mut random = Rng::with_seed(seed);
    let (mut production, mut tests) = (BTreeMap::new(), BTreeMap::new());
    let commit = |_| {
        let mut edits = Vec::new();
        for _ in 0..random.usize(..6) {
            edits.extend(change_production(&mut random, &mut production));
        }
        for _ in 0..random.usize(..3) {
            edits.extend(change_test(&mut random, &mut tests));
        }
        edits
    };
    (0..commits).map(commit).collect()
}

fn change_production(random: &mut Rng, files: &mut BTreeMap<String, File>) -> Edits {
    let other = [random.choice(FOLDERS).unwrap(), random.choice(NAMES).unwrap()].concat();
    let mut path = random.choice(files.keys()).unwrap_or(&other).clone();
    let (mut file, mut edits) = (files.get(&path).cloned().unwrap_or_default(), Vec::new());
    match random.u8(..20) {
        0 | 1 => return files.remove(&path).map(|_| remove(path)).into_iter().collect(),
        2..=4 => (path, file) = (other, File { lines: lines(random, 200), ..File::default() }),
        5 => (path, file) = (other, File::default()),
        6 => path = other,
        7..=10 => {
            files.remove(&path);
            edits.push(remove(std::mem::replace(&mut path, other)));
            // Git's measure of similarity counts such a line only since 2.44.
            file.stub.extend((!file.stub.is_empty()).then_some('x'));
        }
        11 => file.is_executable ^= true,
        12 => file.has_crlf ^= true,
        13 => file.stub = if file.stub.is_empty() { random.u32(..).to_string() } else { "".into() },
        14 if random.u8(..4) == 0 => file = File { lines: vec!["\0".into()], ..file },
        _ => {}
    }
    for _ in 0..random.usize(..8).saturating_sub(3) {
        let start = random.usize(..=file.lines.len());
        let end = file.lines.len().min(start + random.usize(..5));
        file.lines.splice(start..end, lines(random, 6));
    }
    let end = if file.has_crlf { "\r\n" } else { "\n" };
    let text = file.lines.iter().flat_map(|line| [line, end]).collect::<String>() + &file.stub;
    edits.push(put_as(if file.is_executable { "100755" } else { "100644" }, &path, text));
    files.insert(path, file);
    edits
}

/// Like code in that some lines are frequent, which leaves a diff several ways to align them.
fn lines(random: &mut Rng, most: usize) -> Vec<String> {
    let count = random.usize(..=most);
    let line = |_| match (random.u8(..12), random.u16(..999)) {
        (0..=2, _) => String::new(),
        (3, _) => "    pass".into(),
        (4, n) => format!("def f{n}(): \t"),
        (5, n) => format!("_{n} = '{}'", "é".repeat(40)),
        (6, n) => format!("# {n}"),
        (_, n) => format!("    x = {n}"),
    };
    (0..count).map(line).collect()
}

fn change_test(random: &mut Rng, files: &mut BTreeMap<String, Vec<String>>) -> Edits {
    let [mut path, other] = [(); 2].map(|()| format!("tests/{}.py", random.u8(..4)));
    let (mut functions, mut edits) = (files.remove(&path).unwrap_or_default(), Vec::new());
    let (name, value, at) = (random.u8(..30), random.u8(..9), random.usize(..=functions.len()));
    match random.u8(..12) {
        0 => return vec![remove(path)],
        1 => edits.push(remove(std::mem::replace(&mut path, other))),
        2 => functions.insert(at, "def test_broken():\n    assert == 1\n".into()),
        3 => functions.retain(|function| !function.contains("broken")),
        4..=6 if at < functions.len() => functions[at].insert_str(0, "# Moved down.\n"),
        7 | 8 if at < functions.len() => functions[at] = functions[at].replace("== ", "== 1"),
        _ => {
            functions.insert(at, format!("def test_{name}():\n    assert f({name}) == 1{value}\n"))
        }
    }
    edits.push(put(&path, functions.concat()));
    files.insert(path, functions);
    edits
}
