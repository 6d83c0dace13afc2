use repoquarry_dataset::{Prefix, QnaRow, SharedText, cap_table, committed_at, label_rows};
use repoquarry_smartcap::Caps;
use tempfile::tempdir;

use crate::fixture::{QNA, qna_rows, values, write};

const LABELS: [&str; 6] = ["id", "committed_at", "target_role", "trivial", "verbatim", "copyable"];

#[test]
fn labels_are_worked_out_and_written() {
    let code = "assert f() == 1\nassert 2 == g()\nassert f() == 1\nassert 1 in [1,\n  2]\n";
    let text = SharedText::from(code.to_owned());
    let mut rows =
        [(14, "1"), (28, "g()"), (46, "1"), (60, "[1, 2]"), (14, "1")].map(|(len, target)| {
            let mut row = QnaRow::default();
            row.assertion_type = "assert".to_owned();
            (row.prefix, row.target) = (Prefix::new(text.clone(), len), target.to_owned());
            row
        });
    // As in a snapshot, where a prefix is put together from parts of the file.
    rows[4].prefix = "import f\nassert f() == ".to_owned().into();
    label_rows(&mut rows, 1_743_499_800, &Caps::default());

    let folder = tempdir().unwrap();
    let (path, _) = write(folder.path(), QNA, false, rows.clone());
    let [id, date, role, trivial, verbatim, copyable] =
        LABELS.map(|name| values(&path, name).join(" "));
    assert_eq!(id, rows.map(|row| row.id.unwrap().to_string()).join(" "));
    assert_eq!(date, ["2025-04-01T09:30:00Z"; 5].join(" "));
    assert_eq!(role, "expected actual expected container expected");
    assert_eq!(trivial, "true true true false true");
    assert_eq!(verbatim, "true true true false false");
    assert_eq!(copyable, "false false true false false");
    assert_eq!(committed_at(i64::MAX), None);
}

#[test]
fn the_smart_cap_keeps_each_rows_labels() {
    let (folder, mut rows) = (tempdir().unwrap(), qna_rows(50, 4));
    label_rows(&mut rows, 0, &Caps::default());
    let (input, _) = write(folder.path(), QNA, false, rows);
    let output = folder.path().join("capped.parquet");
    let summary = cap_table(&input, &output, &Caps::default(), 1).unwrap();
    assert!(summary.rows_out > 0 && summary.rows_out < summary.rows_in);

    let labels_in = |path| {
        let columns = LABELS.map(|name| values(path, name));
        Vec::from_iter((0..columns[0].len()).map(|at| columns.each_ref().map(|it| it[at].clone())))
    };
    let (before, after) = (labels_in(&input), labels_in(&output));
    assert!(after.iter().all(|row| before.contains(row) && !row.contains(&"null".to_owned())));
}
