use clap::CommandFactory;
use repoquarry_pipeline::{Options, Part};

use super::*;

fn options(flags: &[&str]) -> Option<Options> {
    match Command::try_parse_from(["repoquarry", "build-dataset"].iter().chain(flags)).ok()? {
        Command::BuildDataset(args) => {
            Some(args.execution.added_to(args.request.into_options(), Default::default()))
        }
        _ => None,
    }
}

#[test]
fn every_command_has_examples_that_parse() {
    let program = Command::command();
    for command in program.get_subcommands().filter(|c| !c.is_hide_set()).chain([&program]) {
        let help = command.get_after_help().cloned().unwrap_or_default().to_string();
        let examples: Vec<_> = help.lines().filter(|l| l.starts_with("  repoquarry ")).collect();
        assert!(!examples.is_empty(), "{}", command.get_name());
        for example in examples {
            let words = example.split_whitespace().take_while(|word| !["|", ">"].contains(word));
            let error = Command::try_parse_from(words).err().filter(clap::Error::use_stderr);
            assert!(error.is_none(), "{example}: {error:?}");
        }
    }
}

#[test]
fn only_takes_a_list_as_people_type_it() {
    let only = |flags: &[&str]| options(flags).map(|options| options.only);
    let both = Some(vec![Part::Qna, Part::Snapshots]);
    for list in ["qna,snapshots", "commits,snapshots", "QnA, snapshots,"] {
        assert_eq!(only(&["--only", list]), both, "{list}");
    }
    assert_eq!(only(&["--only", "qna", "--only", "snapshots"]), both);
    for list in ["", ",", "qna,docs"] {
        assert_eq!(only(&["--only", list]), None, "{list}");
    }
}

#[test]
fn an_sbatch_argument_may_look_like_a_flag() {
    let options = options(&["--sbatch-arg", "--qos=long", "--sbatch-arg=-N1", "o/n"]).unwrap();
    assert_eq!(options.slurm.sbatch_args, ["--qos=long", "-N1"]);
    assert_eq!(options.repos, ["o/n"]);
}
