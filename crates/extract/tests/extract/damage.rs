//! Damage gives an error or does no harm: never other rows, a panic or a hang.

use std::fs;
use std::path::{Path, PathBuf};

use repoquarry_extract::{Error, Settings};

use crate::fixture::{Fixture, mine, new_test, put, test};

fn loose(fixture: &Fixture, revision: &str) -> PathBuf {
    let id = fixture.git(&format!("rev-parse {revision}"));
    fixture.path.join(".git/objects").join(&id[..2]).join(&id[2..])
}

fn unpacked(packed: &Fixture) -> Fixture {
    let fixture = Fixture::empty("");
    let pack = packed.try_git("pack-objects --all --stdout", b"").stdout;
    fixture.git_with("unpack-objects", &pack);
    fixture.git(&format!("update-ref HEAD {}", packed.git("rev-parse main")));
    fixture
}

/// Git makes its objects read-only.
fn overwrite(path: &Path, content: &[u8]) {
    fs::remove_file(path).and_then(|()| fs::write(path, content)).unwrap();
}

#[test]
fn only_the_objects_that_are_needed_are_missed() {
    let fixture = unpacked(&Fixture::with(&[
        vec![put("a.py", "1\n"), put("venv/b.py", "2\n"), put("tests/c.md", "3\n")],
        vec![put("a.py", "4\n"), put("d.txt", "5\n"), new_test(1)],
        vec![put("a.py", "6\n")],
    ]));
    let expected = fixture.kept();
    for unneeded in ["main~2:a.py", "main:a.py", "main:venv", "main:tests/c.md", "main:d.txt"] {
        fs::remove_file(loose(&fixture, unneeded)).unwrap();
    }
    assert_eq!(fixture.kept(), expected);

    for needed in ["main~:a.py", "main:tests/test_1.py", "main:tests", "main~2"] {
        let id = fixture.git(&format!("rev-parse {needed}"));
        fs::remove_file(loose(&fixture, needed)).unwrap();
        let error = mine(&fixture.path, &Settings::default()).unwrap_err();
        assert!(matches!(&error, Error::MissingObject(it) if *it == id), "{needed}: {error}");
    }
}

#[test]
fn a_commit_stored_over_its_parent_is_no_endless_history() {
    let fixture = unpacked(&Fixture::with(&[vec![new_test(1)], vec![new_test(2)]]));
    overwrite(&loose(&fixture, "main~"), &fs::read(loose(&fixture, "main")).unwrap());
    let error = mine(&fixture.path, &Settings::default()).unwrap_err();
    assert!(matches!(error, Error::Damaged { .. }), "{error}");
}

#[test]
fn a_changed_bit_or_a_cut_never_gives_other_rows() {
    let tests = |count: usize| (0..count).map(test).collect::<String>();
    let files = |n| vec![put("tests/a.py", tests(n)), put("a.py", tests(n).replace("test", "f"))];
    let packed = Fixture::with(&[8, 9, 10].map(files));
    packed.git("-c pack.threads=1 repack -adf");
    let (expected, unpacked) = (packed.kept(), unpacked(&packed));
    let packs = fs::read_dir(packed.path.join(".git/objects/pack")).unwrap();
    let pack = packs.map(|entry| entry.unwrap().path().with_extension("pack")).next().unwrap();

    let mut random = fastrand::Rng::with_seed(1);
    for (fixture, path) in [(&packed, pack), (&unpacked, loose(&unpacked, "main:tests/a.py"))] {
        let (whole, mut failures) = (fs::read(&path).unwrap(), 0);
        for _ in 0..200 {
            let (mut damaged, at) = (whole.clone(), random.usize(..whole.len()));
            match random.u8(..9) {
                8 => damaged.truncate(at),
                bit => damaged[at] ^= 1 << bit,
            }
            overwrite(&path, &damaged);
            match mine(&fixture.path, &Settings::default()) {
                Ok((kept, _)) => assert_eq!(kept, expected, "{}, byte {at}", path.display()),
                Err(Error::Damaged { .. } | Error::MissingObject(_)) => failures += 1,
                Err(error) => panic!("{}, byte {at}: {error}", path.display()),
            }
        }
        assert!(failures > 100, "{}", path.display());
    }
}
