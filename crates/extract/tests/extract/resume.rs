//! Checkpoints, threads and windows change nothing.

use std::sync::Mutex;

use repoquarry_extract::{Checkpoint, Error, KeptCommit, RuleSet, Rules, Settings, Sink};
use repoquarry_progress::Watcher;

use crate::fixture::{Fixture, all_targets, mine, new_test, put, settings, test};
use crate::random;

/// Mines up to each commit in turn, storing the checkpoint between.
fn mine_in_goes(
    fixture: &Fixture,
    settings: &Settings,
    tips: &[&str],
    threads: usize,
) -> (Vec<KeptCommit>, Checkpoint) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let (repository, rules) = (fixture.open(), Rules::new(settings).unwrap());
    let (mut kept, mut checkpoint) = (Vec::new(), Checkpoint::default());
    for tip in tips {
        let end = pool.install(|| repository.mine(&rules, checkpoint, tip, &mut kept)).unwrap();
        checkpoint = postcard::from_bytes(&postcard::to_stdvec(&end).unwrap()).unwrap();
    }
    (kept, checkpoint)
}

#[test]
fn several_goes_on_any_number_of_threads_equal_one() {
    for seed in 0..3 {
        let fixture = Fixture::with(&random::history(seed, 80));
        let shas = fixture.git("rev-list --reverse main");
        let every: Vec<_> = shas.lines().collect();
        let mut random = fastrand::Rng::with_seed(seed);
        let mut some: Vec<_> = every.iter().copied().filter(|_| random.u8(..10) == 0).collect();
        some.extend([every[79]; 2]);
        for rules in [RuleSet::Strict, RuleSet::Paper] {
            let mut settings = settings(rules);
            settings.limits.diff_bytes = 4000;
            let (expected, end) = mine_in_goes(&fixture, &settings, &every[79..], 1);
            assert!(expected.len() > 10 && end.skipped().reasons().count() == 2, "seed {seed}");
            for (tips, threads) in [(&every[79..], 5), (&some, 3), (&every, 1)] {
                let (kept, resumed) = mine_in_goes(&fixture, &settings, tips, threads);
                assert!(kept == expected, "seed {seed}, {rules:?}, {} goes", tips.len());
                assert_eq!(resumed.skipped(), end.skipped());
                assert!(resumed.roots().eq([every[0]]));
            }
        }
    }
}

#[test]
fn a_checkpoint_from_before_a_force_push_is_refused() {
    let fixture = Fixture::with(&[vec![new_test(1)], vec![new_test(2)]]);
    let (_, end) = mine(&fixture.path, &Settings::default()).unwrap();
    let (rules, mut kept) = (Rules::new(&Settings::default()).unwrap(), Vec::new());
    let result = fixture.open().mine(&rules, end, &fixture.git("rev-parse main~"), &mut kept);
    assert!(matches!(result, Err(Error::NotAnAncestor(_))) && kept.is_empty());
}

/// Takes a number of commits, then fails.
#[derive(Default)]
struct Recorder {
    room: usize,
    kept: Vec<KeptCommit>,
    progress: Mutex<Vec<(u64, u64)>>,
}

impl Watcher for Recorder {
    fn progress(&self, _: &str, done: u64, total: u64) {
        self.progress.lock().unwrap().push((done, total));
    }
}

impl Sink for Recorder {
    type Error = Box<dyn std::error::Error + Send + Sync>;

    fn keep(&mut self, commit: KeptCommit) -> Result<(), Self::Error> {
        self.kept.push(commit);
        if self.kept.len() > self.room { Err("full".into()) } else { Ok(()) }
    }

    fn watcher(&self) -> &dyn Watcher {
        self
    }
}

#[test]
fn a_history_of_several_windows_reaches_the_sink_in_order() {
    // Three such versions fill the window of eight threads.
    let padding = "#".repeat(3 << 20);
    let version = |n: usize| {
        let text = test(0).replace("== 0", &format!("== {n}")) + &padding;
        vec![put("tests/a.py", text), put("a.py", format!("{n}\n"))]
    };
    let fixture = Fixture::with(&[1, 2, 3, 4].map(version));
    let (rules, tip) = (Rules::new(&Settings::default()).unwrap(), fixture.git("rev-parse main"));
    let run = |room| {
        let mut sink = Recorder { room, ..Recorder::default() };
        let (repository, pool) =
            (fixture.open(), rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap());
        (pool.install(|| repository.mine(&rules, Checkpoint::default(), &tip, &mut sink)), sink)
    };

    let (result, sink) = run(4);
    result.unwrap();
    assert_eq!(all_targets(&sink.kept), ["1", "1>2", "2>3", "3>4"]);
    assert_eq!(sink.kept[3].diff, fixture.diff(Some("main~"), "main"));
    let mut progress = sink.progress.into_inner().unwrap();
    progress.dedup();
    assert_eq!(progress, [(0, 4), (3, 4), (4, 4)]);

    let (result, sink) = run(1);
    assert_eq!((result.unwrap_err().to_string(), sink.kept.len()), ("full".to_owned(), 2));
}
