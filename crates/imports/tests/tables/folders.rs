use std::fs;

use repoquarry_records::{is_table, table_files};

#[test]
fn a_folder_gives_its_tables_in_order() {
    let tables = ["a/b/1.jsonl.gz", "a/train.parquet", "b.CSV", "c.json"];
    let others =
        ["README.md", "a/dataset_info.json", ".cache/x.json", "._b.csv", "__MACOSX/b.csv", "d.zip"];
    let folder = tempfile::tempdir().unwrap();
    for name in tables.iter().rev().chain(&others) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "").unwrap();
        assert_eq!(is_table(name), tables.contains(name), "{name}");
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.path().join("a/circle")).unwrap();

    let paths = tables.map(|name| folder.path().join(name));
    assert_eq!(table_files(folder.path()).unwrap(), paths);
    assert_eq!(table_files(&paths[2]).unwrap(), paths[2..3]);
    let message = |name| table_files(&folder.path().join(name)).unwrap_err().to_string();
    assert!(message("d.zip").contains("unpack archives"));
    assert!(message("absent").contains("cannot read"));
    fs::write(folder.path().join("a/e.jsonl.zst"), "").unwrap();
    assert!(message("a").contains("e.jsonl.zst"));
}

#[test]
fn a_folder_without_tables_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    assert!(table_files(folder.path()).unwrap_err().to_string().contains("found no table"));
}
