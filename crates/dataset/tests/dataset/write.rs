use std::fs::File;

use half::f16;
use parquet::file::reader::{FileReader, SerializedFileReader};
use repoquarry_dataset::{
    CommitRow, DocstringRow, Prefix, QnaRow, SharedText, Suite, Table, TableReader, TableWriter,
    sha256_file,
};
use repoquarry_smartcap::Difficulty;
use repoquarry_splits::CrossRepoSplit;
use tempfile::tempdir;

use crate::fixture::{QNA, qna_rows, schema, values, write};

#[test]
fn assertions_come_back_as_they_were_written() {
    let (folder, rows) = (tempdir().unwrap(), qna_rows(200, 1));
    let (path, entry) = write(folder.path(), QNA, false, rows.clone());
    assert_eq!(entry.path, "qna/cr_train.parquet");
    assert_eq!((entry.rows, entry.bytes), (rows.len() as u64, path.metadata().unwrap().len()));
    assert_eq!(entry.sha256, sha256_file(&path).unwrap());
    let check = |name, value: fn(&QnaRow) -> String| {
        assert_eq!(values(&path, name), Vec::from_iter(rows.iter().map(value)), "{name}");
    };
    check("repo_id", |row| row.repo_id.to_string());
    check("cross_repo_split", |row| row.cross_repo_split.to_string());
    check("in_repo_split", |row| row.in_repo_split.to_string());
    check("lineno", |row| row.lineno.to_string());
    check("col_offset", |row| row.col_offset.to_string());
    check("prefix", |row| row.prefix.to_string());
    check("target", |row| row.target.clone());
    check("old_target", |row| row.old_target.clone().unwrap_or("null".into()));
    check("assertion_event_type", |row| {
        row.old_target.as_ref().map_or("added", |_| "modified").into()
    });
}

#[test]
fn empty_tables_have_their_schemas() {
    let folder = tempdir().unwrap();
    let qna = |table| schema(&write::<QnaRow>(folder.path(), table, true, []).0);
    let plain = "repo_id:string cross_repo_split:string commit_index:int32 commit_sha:string \
        in_repo_split:string test_file:string lineno:int32 col_offset:int32 assertion_type:string \
        test_function:string prefix:large_string target:string assertion_event_type:string \
        old_target:string";
    let labels = "id:string committed_at:string target_role:string trivial:bool verbatim:bool copyable:bool slot:string suffix:string language:string";
    assert_eq!(qna(QNA), format!("{plain} {labels}"));
    let snapshot =
        format!("{plain} anchor_sha:string anchor_index:int32 difficulty:string {labels}");
    assert_eq!(qna(Table::SnapshotQna(Suite::IrVal)), snapshot);

    let commits = |table, embed| schema(&write::<CommitRow>(folder.path(), table, embed, []).0);
    let start = "repo_id:string cross_repo_split:string commit_index:int32 commit_sha:string \
        commit_timestamp:string in_repo_split:string";
    let counts = "n_new_assertions:int32 n_added_assertions:int32 n_modified_assertions:int32";
    assert_eq!(
        commits(Table::Commits(CrossRepoSplit::Val), false),
        format!("{start} production_code_diff:large_string {counts} committed_at:string")
    );
    assert_eq!(
        commits(Table::SnapshotCommits(Suite::Train), true),
        format!(
            "{start} {counts} repo_state_embedding:list<element: halffloat> committed_at:string"
        )
    );

    let pairs = |table| schema(&write::<DocstringRow>(folder.path(), table, false, []).0);
    let kept = "code:string docstring:string source:string docstring_indented:string repo_id:string \
        commit_sha:string path:string function_name:string lineno:int32 cross_repo_split:string";
    assert_eq!(pairs(Table::Docstrings(CrossRepoSplit::Train)), kept);
    assert_eq!(pairs(Table::RejectedDocstrings), format!("{kept} reason:string matched:string"));
}

#[test]
fn large_diffs_embeddings_and_anchors_come_back() {
    let folder = tempdir().unwrap();
    let (mut large, small) = (CommitRow::default(), CommitRow::default());
    large.production_code_diff = "+é\n".repeat(3 << 20);
    large.diff_embedding = Some([0.5, -2.0].map(f16::from_f32).to_vec());
    let rows = [small.clone(), large.clone(), small];
    let (path, _) = write(folder.path(), Table::Commits(CrossRepoSplit::Train), true, rows);
    assert!(values(&path, "production_code_diff") == ["", &large.production_code_diff, ""]);
    assert_eq!(values(&path, "diff_embedding"), ["null", "[0.5, -2.0]", "null"]);
    assert_eq!(values(&path, "repo_state_embedding"), ["null"; 3]);

    let mut row = QnaRow::default();
    (row.anchor_index, row.difficulty) = (Some(7), Some(Difficulty::FuncCall));
    let (path, _) = write(folder.path(), Table::SnapshotQna(Suite::Train), false, [row]);
    assert_eq!(
        [values(&path, "anchor_index"), values(&path, "difficulty")],
        [["7"], ["func_call"]]
    );
}

#[test]
fn bytes_do_not_depend_on_how_prefixes_share_their_text() {
    let (folder, rows) = (tempdir().unwrap(), qna_rows(100, 2));
    let with_tail = |tail: usize| {
        let rows = rows.iter().cloned().map(|mut row| {
            let text = row.prefix.to_string() + &"#".repeat(tail);
            row.prefix = Prefix::new(text.into(), row.prefix.len());
            row
        });
        write(folder.path(), QNA, false, rows).1
    };
    let shared = write(folder.path(), QNA, false, rows.clone()).1;
    assert_eq!([with_tail(0), with_tail(20_000)], [shared.clone(), shared]);
}

#[test]
fn row_groups_follow_the_size_of_the_values_and_the_file_stays_small() {
    let folder = tempdir().unwrap();
    let text = SharedText::from("assert a == b\n".repeat(10_000));
    let rows = (0..1100).map(|index| {
        let mut row = QnaRow::default();
        row.prefix = Prefix::new(text.clone(), 100_000 + index);
        row
    });
    let (path, entry) = write(folder.path(), QNA, false, rows);
    assert!(entry.bytes < 20_000, "{}", entry.bytes);
    let file = SerializedFileReader::new(File::open(&path).unwrap()).unwrap();
    let [first, _] = file.metadata().row_groups() else { panic!("110 MB make two row groups") };
    assert!((990..1030).contains(&first.num_rows()));
    assert!(first.columns().iter().all(|column| column.offset_index_offset().is_some()));

    // A range of rows may span row groups.
    let table = TableReader::open(path).unwrap();
    let boundary = table.row_groups().nth(1).unwrap().start;
    let mut indexes = Vec::new();
    for batch in table.batches(boundary - 2..boundary + 3, &["prefix"]).map(Result::unwrap) {
        let prefixes = batch.text("prefix").unwrap();
        indexes.extend((0..batch.len()).map(|at| prefixes.get(at).unwrap().len() as u64 - 100_000));
    }
    assert_eq!(indexes, Vec::from_iter(boundary - 2..boundary + 3));
}

#[test]
fn an_unfinished_table_cannot_pass_for_a_whole_one() {
    let folder = tempdir().unwrap();
    let mut writer = TableWriter::create(folder.path(), QNA, false).unwrap();
    qna_rows(300, 3).into_iter().try_for_each(|row| writer.push(row)).unwrap();
    drop(writer);
    assert!(TableReader::open(folder.path().join(QNA.path())).is_err());
}

#[test]
fn a_table_refuses_another_kind_of_row() {
    let folder = tempdir().unwrap();
    let error = TableWriter::<CommitRow>::create(folder.path(), QNA, false).err().unwrap();
    assert!(error.to_string().contains("another kind of row"), "{error}");
}
