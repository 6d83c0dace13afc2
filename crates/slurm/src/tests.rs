use std::cell::RefCell;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use repoquarry_progress::Event;
use tempfile::TempDir;

use super::*;
use crate::command::output_of;
use crate::error::Result;
use crate::queue::{Element, Queue};
use crate::wait::PATIENCE;

const AWKWARD: [&str; 4] = ["plain", "a b'\"$(touch x)`y`;é", "100%j%%\n#SBATCH -H", r"a\b%a\\"];

/// A watcher that passes all that it hears to a function, as text.
struct Calls<F>(F);

impl<F: Fn(&str) + Sync> Watcher for Calls<F> {
    fn hear(&self, event: Event<'_>) {
        self.0(&match event {
            Event::Note(text) => format!("Note: {text}\n"),
            Event::Warning(text) => format!("Warning: {text}\n"),
            Event::Progress { done, total, .. } => format!("done: {done}, total: {total}\n"),
            other => format!("{other:?}\n"),
        });
    }
}

/// A folder with a worker that prints its arguments and then runs `body`.
struct Scene {
    _root: TempDir,
    name: String,
    folder: PathBuf,
    worker: PathBuf,
    plan: PathBuf,
    events: Mutex<String>,
}

impl Scene {
    fn new(folder: &str, body: &str) -> Self {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join(folder);
        let (worker, plan) = (folder.join("worker"), folder.join("plan.json"));
        fs::create_dir(&folder).unwrap();
        fs::write(&worker, format!("#!/bin/sh\nprintf '%s|%s|%s|%s\\n' \"$@\"\n{body}")).unwrap();
        fs::set_permissions(&worker, PermissionsExt::from_mode(0o755)).unwrap();
        let name = format!("repoquarry-test-{}", fastrand::u64(..));
        Self { _root: root, name, folder, worker, plan, events: Mutex::default() }
    }

    fn array(&self, tasks: usize) -> Array<'_> {
        let Self { name, folder, worker, plan, .. } = self;
        Array::new(name, folder, vec![worker.into(), "run-tasks".into(), plan.into()], tasks)
    }

    /// Calls `react` with each event.
    fn run(&self, tasks: usize, options: &SlurmOptions, react: impl Fn(&str) + Sync) -> Result<()> {
        run(
            &self.array(tasks),
            options,
            &Calls(|event: &str| {
                *self.events.lock().unwrap() += event;
                react(event);
            }),
        )
    }

    fn logs(&self) -> String {
        let paths = fs::read_dir(&self.folder).unwrap().map(|entry| entry.unwrap().path());
        let logs = paths.filter(|path| path.extension().is_some_and(|it| it == "log"));
        logs.map(|path| fs::read_to_string(path).unwrap()).collect()
    }

    fn job(&self) -> u64 {
        Queue { name: &self.name, job: None, cluster: None }.list().unwrap()[0].job
    }
}

fn with_args(arguments: &[&str]) -> SlurmOptions {
    let sbatch_args = arguments.iter().map(|&argument| argument.to_owned()).collect();
    SlurmOptions { sbatch_args, ..SlurmOptions::default() }
}

fn slurm(program: &str, arguments: &[&str]) {
    output_of(Command::new(program).args(arguments)).unwrap();
}

#[test]
fn the_script_passes_any_path_as_text() {
    for folder in AWKWARD {
        let plan = Path::new(folder);
        let array = Array::new("a", plan, vec!["printf".into(), "%s|".into(), plan.into()], 9);
        let script = String::from_utf8(submission::script(&array, 5).unwrap()).unwrap();
        let printed =
            output_of(Command::new("sh").args(["-c", &script]).env("SLURM_ARRAY_TASK_ID", "3"));
        assert_eq!(printed.unwrap(), format!("{folder}|3|5|"));
    }
}

#[test]
fn slurms_answers_are_read() {
    let jobs = [("7\n", Some((7, None))), ("Hello\n7;big\n", Some((7, Some("big")))), ("", None)];
    for (printed, job) in jobs {
        assert_eq!(submission::job(printed), job);
    }
    assert_eq!(submission::job("Submitted batch job 7\n"), Some((7, None)));
    assert_eq!(submission::job("Submitted batch job 7 on cluster big"), Some((7, Some("big"))));
    for words in ["--clusters=a,b", "--qos=x --clusters a,b", "-Mold -M a,b", "-Ma,b --mem=1G"] {
        let sbatch_args = words.split(' ').map(str::to_owned).collect();
        let options = SlurmOptions { sbatch_args, ..SlurmOptions::default() };
        assert_eq!(submission::clusters(&options).as_deref(), Some("a,b"), "{words}");
    }
    let limits = [
        ("MaxArraySize      = 1001\nMaxJobCount = 5\nSchedulerParameters = (null)", Some(1001)),
        ("MaxArraySize = 9001\nSchedulerParameters = max_array_tasks=50,defer", Some(50)),
        ("MaxArraySize = 9001\nSchedulerParameters = defer,max_array_tasks=50", Some(50)),
        ("", None),
    ];
    for (config, limit) in limits {
        assert_eq!(submission::array_limit(config), limit, "{config}");
    }
}

#[test]
fn a_failing_squeue_is_not_an_empty_queue() {
    let pending = |reason: &str| Element { job: 7, reason: Some(reason.to_owned()) };
    for (patience, left) in [(PATIENCE, 0), (Duration::ZERO, 2)] {
        let answers = RefCell::new(vec![
            Ok(vec![]),
            Ok(vec![pending("JobHeldAdmin"), pending("Priority")]),
            Err("no controller".to_owned()),
            Ok(vec![pending("JobHeldAdmin")]),
        ]);
        let events = Mutex::new(String::new());
        let watcher = Calls(|event: &str| *events.lock().unwrap() += event);
        let list = || answers.borrow_mut().pop().unwrap();
        let result = queue::wait_until_empty(&list, "jobs", 2, patience, &watcher);
        assert_eq!((answers.borrow().len(), result.is_ok()), (left, left == 0));
        let events = events.lock().unwrap().clone();
        assert_eq!(
            (events.matches("JobHeldAdmin").count(), events.contains("Priority")),
            (1, false)
        );
    }
}

#[test]
fn a_watcher_can_end_the_wait() {
    struct Impatient;
    impl Watcher for Impatient {
        fn is_cancelled(&self) -> bool {
            true
        }
    }
    let list = || Ok(vec![Element { job: 7, reason: None }]);
    let result = queue::wait_until_empty(&list, "jobs", 1, PATIENCE, &Impatient);
    assert!(matches!(result, Err(Error::Cancelled)));
}

#[test]
#[ignore = "needs Slurm"]
fn every_element_runs_and_logs_in_any_folder() {
    check_installed().unwrap();
    for folder in AWKWARD {
        let scene = Scene::new(folder, "exit 1");
        let options = SlurmOptions { max_array_size: Some(3), ..with_args(&["--job-name=other"]) };
        scene.run(7, &options, |_| {}).unwrap();
        for index in 0..3 {
            let line = format!("run-tasks|{}|{index}|3\n", scene.plan.display());
            assert!(scene.logs().contains(&line), "{line} is not in {}", scene.logs());
        }
        assert_eq!(scene.logs().matches("run-tasks").count(), 3);
    }
}

#[test]
#[ignore = "needs Slurm"]
fn the_options_reach_the_job() {
    let scene = Scene::new("plain", "scontrol show job $SLURM_JOB_ID");
    let options = "partition = 'hidden'\naccount = 'lab'\ntime = '5'\nmemory = '100M'\ncpus = 2
        throttle = 1\nsbatch_args = ['--comment', 'a $b']";
    scene.run(2, &toml::from_str(options).unwrap(), |_| {}).unwrap();
    let shown = "Partition=hidden Account=lab TimeLimit=00:05:00 MinMemoryNode=100M CPUs/Task=2";
    for setting in shown.split(' ').chain(["ArrayTaskThrottle=1", "Comment=a $b", "|1|2"]) {
        assert!(scene.logs().contains(setting), "{setting} is not in {}", scene.logs());
    }
}

#[test]
#[ignore = "needs Slurm"]
fn a_held_array_is_reported_and_a_cancelled_element_ends_no_other() {
    let scene = Scene::new("plain", "sleep 1; echo done $3");
    let react = |event: &str| {
        if event.starts_with("Warning") && event.contains("JobHeld") {
            slurm("scancel", &[&format!("{}_1", scene.job())]);
            slurm("scontrol", &["release", &format!("{0}_0,{0}_2", scene.job())]);
        }
    };
    scene.run(3, &with_args(&["--hold"]), react).unwrap();
    assert_eq!(
        [0, 1, 2].map(|it| scene.logs().contains(&format!("done {it}"))),
        [true, false, true]
    );
    assert!(scene.events.lock().unwrap().contains("done: 3, total: 3"));
}

#[test]
#[ignore = "needs Slurm"]
fn an_array_is_cut_to_the_clusters_limit_and_told_when_it_cannot_start() {
    let scene = Scene::new("plain", "");
    let react = |event: &str| {
        if event.starts_with("Warning") && event.contains("PartitionTimeLimit") {
            slurm("scancel", &[&scene.job().to_string()]);
        }
    };
    scene.run(5000, &with_args(&["--time=2-0"]), react).unwrap();
    assert!(scene.events.lock().unwrap().contains("an array of 1001"));
}

#[test]
#[ignore = "needs Slurm"]
fn a_refusal_comes_in_sbatchs_words() {
    for (argument, words) in [("-pnone", "nvalid partition"), ("--test-only", "no job id")] {
        let error = Scene::new("plain", "").run(1, &with_args(&[argument]), |_| {}).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
#[ignore = "needs Slurm"]
fn the_jobs_of_an_earlier_run_are_waited_for() {
    let scene = Scene::new("a b", "sleep 1; echo done");
    scene.run(1, &SlurmOptions::default(), |_| {}).unwrap();
    wait_for_earlier(
        &scene.name,
        &SlurmOptions::default(),
        &Calls(|event: &str| panic!("{event}")),
    )
    .unwrap();
    output_of(Command::new("sh").arg(scene.folder.join("submit.sh"))).unwrap();
    wait_for_earlier(&scene.name, &SlurmOptions::default(), &Calls(|_: &str| {})).unwrap();
    assert_eq!(scene.logs().matches("done").count(), 2);
}
