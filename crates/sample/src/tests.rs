use git2::{Oid, Repository};

use super::*;

/// Each repository's commits, oldest first.
fn commits(folder: &Path) -> Vec<Vec<Oid>> {
    let chain = |(_, path): (String, PathBuf)| {
        let repository = Repository::open_bare(path).unwrap();
        let head = repository.head().unwrap().peel_to_commit().unwrap();
        let chain = std::iter::successors(Some(head), |commit| commit.parent(0).ok());
        let mut ids: Vec<_> = chain.map(|commit| commit.id()).collect();
        ids.reverse();
        ids
    };
    repositories(folder).unwrap().into_iter().map(chain).collect()
}

#[test]
fn commit_ids_are_fixed_and_only_the_fork_shares_a_root() {
    let chains = commits(tempfile::tempdir().unwrap().path());
    assert!(chains.iter().all(|chain| chain.len() >= 8));
    let mut roots: Vec<_> = chains.iter().map(|chain| chain[0].to_string()).collect();
    roots.dedup();
    assert_eq!(roots.len(), chains.len() - 1);
    assert_eq!(roots[0], "f9a6183c862f52b40af65356785c832d9b463161");
}

#[test]
fn a_sound_folder_is_not_written_again() {
    let folder = tempfile::tempdir().unwrap();
    write_unless_intact(folder.path(), "a", |target| fs::write(target.join("file"), "text"))
        .unwrap();
    write_unless_intact(folder.path(), "a", |_| Err(io::Error::other("written twice"))).unwrap();
}

#[test]
fn damage_is_repaired() {
    let folder = tempfile::tempdir().unwrap();
    let expected = commits(folder.path());
    let (_, path) = repositories(folder.path()).unwrap().remove(0);
    fs::remove_dir_all(path.join("objects/pack")).unwrap();
    assert_eq!(commits(folder.path()), expected);
    fs::write(path.join("refs/heads/main"), format!("{}\n", expected[0][0])).unwrap();
    assert_eq!(commits(folder.path()), expected);

    let merges = tokenizer(folder.path()).unwrap().join("merges.txt");
    fs::write(&merges, "").unwrap();
    tokenizer(folder.path()).unwrap();
    assert_eq!(fs::read_to_string(merges).unwrap(), TOKENIZER[0].1);
}

#[test]
fn an_interrupted_write_is_started_over() {
    let folder = tempfile::tempdir().unwrap();
    let interrupted = write_unless_intact(folder.path(), "a", |target| {
        fs::write(target.join("half"), "")?;
        Err(io::ErrorKind::Interrupted.into())
    });
    assert!(interrupted.is_err());
    let target =
        write_unless_intact(folder.path(), "a", |target| fs::write(target.join("all"), ""))
            .unwrap();
    assert!(target.join("all").exists() && !target.join("half").exists());
}

#[test]
fn simultaneous_writers_agree() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = std::thread::scope(|scope| {
        [(); 2]
            .map(|()| scope.spawn(|| commits(folder.path())))
            .map(|writer| writer.join().unwrap())
    });
    assert_eq!(first, second);
}

#[test]
fn other_text_gets_another_folder() {
    assert_ne!(folder_name("a", [("name", "old")]), folder_name("a", [("name", "new")]));
}

#[test]
fn steps_edit_files() {
    let text = "@ commit One\r\n@ write a.py\r\nx = 1\r\n@ commit Two\n@ append a.py\ny = 1\n\
        @ replace a.py\nx = 1 => x = 2\n@ rename a.py b.py\n";
    let commits = history::parse(text).unwrap();
    assert_eq!(commits[0].files["a.py"], "x = 1\n");
    assert_eq!(commits[1].files, [("b.py".into(), "x = 2\n\n\ny = 1\n".into())].into());
    assert!(history::parse(&format!("{text}@ replace b.py\n= => ==\n")).is_err());
}
