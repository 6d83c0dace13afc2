//! The packs that git writes are read without gix's help, and give what gix gives.

use std::path::Path;
use std::process::Command;

use super::{Packs, Recent};

fn git(folder: &Path, arguments: &str) {
    let mut git = Command::new("git");
    git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1").current_dir(folder);
    git.args(["-c", "user.name=a", "-c", "user.email=a@example.com"]).args(arguments.split(' '));
    assert!(git.output().unwrap().status.success(), "git {arguments}");
}

#[test]
fn every_object_is_read_whichever_way_a_delta_names_its_base() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    let folder = folder.path();
    git(folder, "init");
    let mut lines = Vec::from_iter((0..8000).map(|_| format!("{}\n", random.u64(..))));
    for _ in 0..20 {
        lines.insert(random.usize(..lines.len()), "a new line\n".to_owned());
        lines.swap_remove(random.usize(..lines.len()));
        std::fs::write(folder.join("a.py"), lines.concat()).unwrap();
        git(folder, "add a.py");
        git(folder, "commit --message=edit");
    }
    for by_offset in [true, false] {
        git(folder, &format!("-c repack.useDeltaBaseOffset={by_offset} repack -a -d -f"));
        let repository = gix::open_opts(folder, gix::open::Options::isolated()).unwrap();
        let packs =
            Packs::open([folder.join(".git/objects")].into_iter(), repository.object_hash());
        let entries = Vec::from_iter(packs.bundles[0].index.iter());
        let is_delta = |offset| packs.entry((0, offset)).unwrap().header.is_delta();
        assert!(entries.iter().filter(|entry| is_delta(entry.pack_offset)).count() > 15);
        let recent = &mut Recent::default();
        for id in entries.iter().map(|entry| entry.oid) {
            let expected = repository.find_object(id).unwrap();
            assert_eq!(packs.size(id), Some(expected.data.len() as u64));
            assert_eq!(packs.read(id, recent), Some((expected.kind, expected.data.clone().into())));
        }
    }
}
