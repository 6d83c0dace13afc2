//! A caller can cancel a build at any moment, and loses nothing by it.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use repoquarry_pipeline::{Build, Error, Event, Options, Recipe};

fn sample(folder: &Path, seed: u64, cache: &str) -> Build {
    let mut recipe = Recipe::default();
    (recipe.sample, recipe.seed, recipe.jobs) = (true, Some(seed), Some(1));
    (recipe.out, recipe.cache_dir) = (Some(folder.join("out")), Some(folder.join(cache)));
    Build::with_recipe(recipe, Options::default()).unwrap()
}

#[test]
fn a_build_cancelled_as_any_task_starts_leaves_the_old_dataset_and_keeps_finished_work() {
    let folder = tempfile::tempdir().unwrap();
    let state = || {
        ["manifest.json", "dataset.lock"]
            .map(|it| fs::read(folder.path().join("out").join(it)).unwrap())
    };
    let all_tasks = sample(folder.path(), 1, "first").run(&|_| {}).unwrap().tasks_run;
    let before = state();

    // The last two are writing the docstrings and making the report.
    for position in [0, 1, 2, 3, all_tasks - 1, all_tasks] {
        let (cancelled, started) = (AtomicBool::new(false), AtomicUsize::new(0));
        let cancel = |event: Event<'_>| {
            if matches!(event, Event::Started { .. })
                && started.fetch_add(1, Ordering::Relaxed) == position
            {
                cancelled.store(true, Ordering::Relaxed);
            }
        };
        let build = sample(folder.path(), 2, &format!("cache-{position}"));
        assert!(
            matches!(build.run_until(&cancelled, &cancel), Err(Error::Cancelled)),
            "{position}"
        );
        assert_eq!(started.into_inner(), position + 1, "no task starts after a cancellation");
        assert!(state() == before, "{position}");
    }
    let resumed = sample(folder.path(), 2, &format!("cache-{all_tasks}")).run(&|_| {}).unwrap();
    assert_eq!((resumed.tasks_run, resumed.is_written), (2, true));
}
