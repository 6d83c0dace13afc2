use std::fs;
use std::ops::ControlFlow;
use std::sync::Arc;

use arrow_array::types::{Float32Type, Int8Type};
use arrow_array::{
    ArrayRef, DictionaryArray, FixedSizeListArray, Int64Array, LargeStringArray, NullArray,
    RecordBatch, StringViewArray, UInt8Array,
};
use repoquarry_dataset::{Error, Prefix, QnaRow, SharedText, TableReader};
use tempfile::tempdir;

use crate::fixture::{QNA, qna_rows, schema, try_values, values, write, write_foreign};

#[test]
fn every_way_to_store_a_value_reads_the_same() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("qna/train.parquet");
    let texts = [Some("longer than a view holds"), None];
    let floats = [Some([Some(1.5)]), None];
    let columns: [(_, ArrayRef); _] = [
        ("large", Arc::new(LargeStringArray::from_iter(texts))),
        ("view", Arc::new(StringViewArray::from_iter(texts))),
        ("coded", Arc::new(DictionaryArray::<Int8Type>::from_iter(texts))),
        ("wide", Arc::new(Int64Array::from_iter([Some(7), None]))),
        ("narrow", Arc::new(UInt8Array::from_iter([Some(7), None]))),
        ("nothing", Arc::new(NullArray::new(2))),
        (
            "fixed",
            Arc::new(FixedSizeListArray::from_iter_primitive::<Float32Type, _, _>(floats, 1)),
        ),
    ];
    assert_eq!(QNA.find(folder.path()), None);
    fs::create_dir(folder.path().join("qna")).unwrap();
    let columns = columns.map(|(name, array)| (name, array, true));
    write_foreign(&path, &RecordBatch::try_from_iter_with_nullable(columns).unwrap());
    assert_eq!(QNA.find(folder.path()).as_ref(), Some(&path));

    for name in ["large", "view", "coded"] {
        assert_eq!(values(&path, name), ["longer than a view holds", "null"]);
    }
    assert_eq!([values(&path, "wide"), values(&path, "narrow")], [["7", "null"]; 2]);
    assert_eq!([values(&path, "nothing"), values(&path, "absent")], [["null"; 2]; 2]);
    assert_eq!(values(&path, "fixed"), ["[1.5]", "null"]);
    assert_eq!(
        schema(&path),
        "large:large_string view:string_view coded:dictionary<values=string, indices=int8, ordered=0> \
         wide:int64 narrow:uint8 nothing:null fixed:fixed_size_list<item: float>[1]"
    );
}

#[test]
fn batches_shrink_as_prefixes_grow_and_a_visit_can_stop() {
    let folder = tempdir().unwrap();
    let text = SharedText::from("#".repeat(300_000));
    let mut row = QnaRow::default();
    row.prefix = Prefix::new(text, usize::MAX);
    let table = TableReader::open(write(folder.path(), QNA, false, vec![row; 50]).0).unwrap();
    let first_batch = |column| {
        let mut sizes = Vec::new();
        let visited = table.for_each_batch(&[column], |batch| {
            sizes.push(batch.len());
            Ok::<_, Error>(ControlFlow::Break(()))
        });
        visited.map(|()| sizes).unwrap()
    };
    assert_eq!([first_batch("prefix"), first_batch("target")], [[1], [50]]);
}

#[test]
fn damage_is_an_error_that_names_the_file() {
    let folder = tempdir().unwrap();
    let (path, _) = write(folder.path(), QNA, false, qna_rows(5, 1));
    let whole = fs::read(&path).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut errors = 0;
    for _ in 0..200 {
        let mut bytes = whole.clone();
        bytes[random.usize(..whole.len())] ^= random.u8(1..);
        fs::write(&path, bytes).unwrap();
        for error in
            ["prefix", "lineno"].into_iter().filter_map(|name| try_values(&path, name).err())
        {
            assert!(error.to_string().contains("cr_train.parquet: it is damaged"), "{error}");
            errors += 1;
        }
    }
    assert!(errors > 0);
    fs::write(&path, &whole[..whole.len() / 2]).unwrap();
    assert!(matches!(TableReader::open(&path), Err(repoquarry_records::Error::Malformed { .. })));
    assert!(matches!(
        TableReader::open(folder.path()),
        Err(repoquarry_records::Error::Open { .. })
    ));
}
