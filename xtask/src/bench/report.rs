//! Formats the benchmark's results as Markdown tables.

use super::Run;

/// The runs of each subject, by its name.
type Results = [(String, Vec<Run>)];

struct Column<'a> {
    heading: &'a str,
    figure: &'a dyn Fn(&[Run]) -> f64,
    unit: Unit,
}

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Seconds,
    Ratio,
    Megabytes,
}

pub(super) fn tables(results: &Results) -> String {
    format!("{}\nWall time of the cold build by stage:\n\n{}", costs(results), stages(results))
}

fn costs(results: &Results) -> String {
    let cpu = |runs: &[Run]| median(runs, |run| run.cold.cpu);
    let wall = |runs: &[Run]| median(runs, |run| run.cold.wall);
    let git_cpu = |runs: &[Run]| median(runs, |run| run.git.cpu);
    let git_wall = |runs: &[Run]| median(runs, |run| run.git.wall);
    let warm = |runs: &[Run]| median(runs, |run| run.warm.wall);
    let one_thread = |runs: &[Run]| median(runs, |run| run.one_thread.unwrap_or(run.cold).wall);
    let peak = |runs: &[Run]| {
        runs.iter().map(|run| run.cold.peak_bytes).max().unwrap_or_default() as f64 / 1e6
    };
    let has_scaling = results.iter().flat_map(|(_, runs)| runs).any(|run| run.one_thread.is_some());
    let columns = [
        Column { heading: "git CPU", figure: &git_cpu, unit: Unit::Seconds },
        Column { heading: "Build CPU", figure: &cpu, unit: Unit::Seconds },
        Column { heading: "CPU ratio", figure: &|r| cpu(r) / git_cpu(r), unit: Unit::Ratio },
        Column { heading: "git wall", figure: &git_wall, unit: Unit::Seconds },
        Column { heading: "Build wall", figure: &wall, unit: Unit::Seconds },
        Column { heading: "Wall ratio", figure: &|r| wall(r) / git_wall(r), unit: Unit::Ratio },
        Column { heading: "Peak MB", figure: &peak, unit: Unit::Megabytes },
        Column { heading: "Warm wall", figure: &warm, unit: Unit::Seconds },
        Column { heading: "Warm / cold", figure: &|r| warm(r) / wall(r), unit: Unit::Ratio },
        Column { heading: "One thread wall", figure: &one_thread, unit: Unit::Seconds },
        Column { heading: "Speed-up", figure: &|r| one_thread(r) / wall(r), unit: Unit::Ratio },
    ];
    let columns = &columns[..columns.len() - if has_scaling { 0 } else { 2 }];

    let mut table = heading(columns.iter().map(|column| column.heading));
    for (name, runs) in results {
        table += &row(name, columns.iter().map(|column| column.unit.show((column.figure)(runs))));
    }
    if results.len() > 1 {
        let means = columns.iter().map(|column| {
            let logs = results.iter().map(|(_, runs)| (column.figure)(runs).ln());
            let mean = (logs.sum::<f64>() / results.len() as f64).exp();
            if column.unit == Unit::Ratio { column.unit.show(mean) } else { String::new() }
        });
        table += &row("Geometric mean", means);
    }
    table
}

fn stages(results: &Results) -> String {
    let mut names = Vec::new();
    for (name, _) in results.iter().flat_map(|(_, runs)| runs).flat_map(|run| &run.stages) {
        if !names.contains(&name.as_str()) {
            names.push(name.as_str());
        }
    }
    let mut table = heading(names.iter().copied());
    for (subject, runs) in results {
        let seconds = names.iter().map(|wanted| {
            Unit::Seconds.show(median(runs, |run| {
                let times = run.stages.iter().filter(|(name, _)| name == wanted);
                times.fold(0.0, |sum, (_, seconds)| sum + seconds)
            }))
        });
        table += &row(subject, seconds);
    }
    table
}

impl Unit {
    fn show(self, figure: f64) -> String {
        match self {
            Self::Megabytes => format!("{figure:.0}"),
            _ if figure < 0.1 => format!("{figure:.3}"),
            _ => format!("{figure:.2}"),
        }
    }
}

fn median(runs: &[Run], figure: impl Fn(&Run) -> f64) -> f64 {
    let mut figures: Vec<_> = runs.iter().map(figure).collect();
    figures.sort_by(f64::total_cmp);
    f64::midpoint(figures[(figures.len() - 1) / 2], figures[figures.len() / 2])
}

fn heading<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let rule = format!("|---|{}\n", "---:|".repeat(names.len()));
    row("Repository", names.map(str::to_owned)) + &rule
}

fn row(name: &str, cells: impl Iterator<Item = String>) -> String {
    let cells: String = cells.map(|cell| format!(" {cell} |")).collect();
    format!("| {} |{cells}\n", name.replace('|', "\\|"))
}

#[cfg(test)]
mod tests {
    use super::super::{Usage, stages};
    use super::*;

    #[test]
    fn figures_are_medians_and_ratios_have_a_geometric_mean() {
        let usage = |cpu: f64| Usage { cpu, wall: cpu / 2.0, peak_bytes: (cpu * 1e6) as u64 };
        let run = |cpu| Run {
            git: usage(2.0),
            cold: usage(cpu),
            stages: stages("kept 3\n\nStage  seconds\nmine it    1.500\n\n2 tasks 4").unwrap(),
            warm: usage(0.1),
            one_thread: Some(usage(2.0 * cpu)),
        };
        let results = [("a", vec![90.0, 1.0, 2.0]), ("b", vec![6.0, 10.0])]
            .map(|(name, cpu)| (name.to_owned(), cpu.into_iter().map(run).collect()));
        let tables = tables(&results);
        for row in [
            "| a | 2.00 | 2.00 | 1.00 | 1.00 | 1.00 | 1.00 | 90 | 0.050 | 0.050 | 2.00 | 2.00 |",
            "| Geometric mean |  |  | 2.00 |  |  | 2.00 |  |  | 0.025 |  | 2.00 |",
            "| Repository | mine it |",
            "| b | 1.50 |",
        ] {
            assert!(tables.lines().any(|line| line == row), "{row}\n{tables}");
        }
    }
}
