use super::*;

/// The log of events at the given seconds, with a tick every second.
fn log<'a>(detail: Detail, events: impl IntoIterator<Item = (u64, Event<'a>)>) -> Vec<String> {
    let start = Instant::now();
    let at = |second| start + Duration::from_secs(second);
    let mut progress = Progress::in_lines(detail, start);
    let (mut log, mut clock) = (Vec::new(), 0);
    for (second, event) in events {
        let ticks = (clock..second).filter_map(|second| progress.tick(at(second)));
        log.extend(ticks.map(|(Shown::Line(line) | Shown::Status(line))| line));
        log.extend(progress.observe(event, at(second)));
        clock = second;
    }
    log
}

#[test]
fn a_resumed_task_is_estimated_from_its_own_rate() {
    let task = "embed o/n";
    let begin = [Event::Stage { name: "embed", tasks: 1 }, Event::Started { task }];
    let steps = (0..=12).map(|s| (s, Event::Progress { task, done: 500 + 5 * s, total: 1000 }));
    let events = begin.map(|event| (0, event)).into_iter().chain(steps);
    let lines = [
        "embed: 1 task",
        "  [0/1] embed o/n: 55% of 1,000 (10s, about 1m 30s left)",
        "  [1/1] embed o/n took 13s",
    ];
    assert_eq!(log(Detail::Normal, events.chain([(13, Event::Finished { task })])), lines);
}

#[test]
fn thousands_of_tasks_over_hours_give_a_short_log_with_estimates() {
    let task = "mine o/n";
    let tasks = (0..5000)
        .flat_map(|n| [(2 * n, Event::Started { task }), (2 * n + 2, Event::Finished { task })]);
    let log = log(
        Detail::Normal,
        [(0, Event::Stage { name: "mine", tasks: 5000 })].into_iter().chain(tasks),
    );
    assert!((20..60).contains(&log.len()), "{log:#?}");
    assert_eq!(log[1], "  [5/5,000] mine (10s, about 2h 46m left); now mine o/n (0.0s)");
}

#[test]
fn tasks_outside_a_stage_are_shown_and_a_slurm_log_names_them_all() {
    let run = |(task, end)| [(0, Event::Started { task }), (end, Event::Finished { task })];
    let events = || [("a", 0), ("b", 3)].into_iter().flat_map(run);
    assert_eq!(log(Detail::Normal, events()), ["a", "  [2 done] b took 3.0s"]);
    let every = ["a", "  [1 done] a took 0.0s", "b", "  [2 done] b took 3.0s"];
    assert_eq!(log(Detail::EveryTask, events()), every);
}

#[test]
fn quiet_keeps_warnings_and_failures_and_makes_them_harmless() {
    let events = [
        Event::Stage { name: "mine", tasks: 1 },
        Event::Note("listed twice"),
        Event::Warning("shallow\nerror: forged"),
        Event::Failed { subject: "o/\x1b[2J", cause: "gone" },
    ];
    let lines = ["warning: shallow\n  error: forged", "error: o/\\u{1b}[2J: gone"];
    assert_eq!(log(Detail::Quiet, events.map(|event| (0, event))), lines);
}
