use super::*;

fn inputs(commit: &str) -> Inputs {
    Inputs::new("mine", 1, &[("grammar", "1.0")]).with("commit", commit)
}

fn write(cache: &Cache, inputs: &Inputs, base: Option<&Entry<u32>>, words: &[&str]) -> Entry<u32> {
    let mut writer = cache.writer(inputs).unwrap();
    base.inspect(|base| writer.start_with(base).unwrap());
    words.iter().for_each(|word| writer.push(word).unwrap());
    writer.finish(7).unwrap()
}

#[test]
fn an_entry_can_extend_another() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::open(folder.path(), &()).unwrap();
    let empty = write(&cache, &inputs("a"), None, &[]);
    let base = write(&cache, &inputs("b"), Some(&empty), &["one", ""]);
    write(&cache, &inputs("c"), Some(&base), &["two"]);
    let entry = cache.get::<u32>(&inputs("c")).unwrap();
    let words: Vec<String> = entry.records().unwrap().map(Result::unwrap).collect();
    assert_eq!((entry.summary, words), (7, ["one", "", "two"].map(String::from).to_vec()));
    assert_eq!(empty.records::<String>().unwrap().count(), 0);
}

#[test]
fn any_flipped_bit_or_lost_tail_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::open(folder.path(), &()).unwrap();
    write(&cache, &inputs("a"), None, &["one", "two"]);
    let path = cache.sharded("results", &inputs("a").key());
    let sound = fs::read(&path).unwrap();
    for at in 0..sound.len() {
        let mut flipped = sound.clone();
        flipped[at] ^= 1 << (at % 8);
        for damaged in [&flipped[..], &sound[..at]] {
            fs::write(&path, damaged).unwrap();
            assert!(cache.get::<u32>(&inputs("a")).is_none(), "at byte {at}");
        }
    }
    assert_eq!(cache.why_missing("mine x", &inputs("a")), "its cached result is damaged");
}

#[test]
fn the_reason_names_what_changed() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::open(folder.path(), &()).unwrap();
    assert_eq!(cache.why_missing("mine x", &inputs("a")), "it has not run before");
    cache.remember("mine x", &inputs("a")).unwrap();
    assert_eq!(cache.why_missing("mine x", &inputs("b")), "changed: commit");
    assert_eq!(cache.why_missing("mine x", &inputs("a")), "its cached result is gone");
    let upgraded = Inputs::new("mine", 1, &[("grammar", "1.1")]).with("commit", "a");
    assert_eq!(cache.why_missing("mine x", &upgraded), "changed: libraries");
}
