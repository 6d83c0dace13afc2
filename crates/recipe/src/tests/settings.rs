use repoquarry_extract::RuleSet;

use super::*;
use crate::{Executor, Part, Recipe, RepoTable, SlurmOptions};

#[test]
fn flags_win_over_the_recipe() {
    let folder = Folder::new();
    let recipe = "\u{feff}sample = true\r\nseed = 18446744073709551615\rjobs = 3\nrules = 'paper'
        only = 'qna'\nexecutor = 'slurm'\nout = 'a'\ncap.per_file = 2\nvendored = ['third_party/']
        slurm = { partition = 'p', time = '1', sbatch_args = ['-a'] }";
    let Config { settings, jobs, executor, out, .. } = folder.recipe(recipe).unwrap();
    assert_eq!((settings.seed, jobs, executor), (u64::MAX, 3, Executor::Slurm));
    assert_eq!((settings.extract.rules, settings.only), (RuleSet::Paper, [Part::Qna].into()));
    assert_eq!(settings.cap.map(|cap| (cap.per_file, cap.per_commit)), Some((2, 8)));
    assert_eq!(settings.extract.vendored, Some(strings(&["third_party"])));
    assert_eq!(out, folder.root.join("a"));

    let mut slurm = SlurmOptions::default();
    (slurm.time, slurm.sbatch_args) = (Some("2".into()), strings(&["-b"]));
    let options = Options {
        seed: Some(1),
        jobs: Some(2),
        rules: Some(RuleSet::Strict),
        only: vec![Part::Snapshots],
        executor: Some(Executor::Local),
        out: Some("b".into()),
        no_cap: true,
        slurm,
        ..Options::default()
    };
    let Config { settings, jobs, executor, out, slurm, .. } = folder.config(options).unwrap();
    assert_eq!((settings.seed, jobs, executor, settings.cap), (1, 2, Executor::Local, None));
    assert_eq!(
        (settings.extract.rules, settings.only),
        (RuleSet::Strict, [Part::Snapshots].into())
    );
    assert_eq!((slurm.partition, slurm.time), (Some("p".into()), Some("2".into())));
    assert_eq!((slurm.sbatch_args, out), (strings(&["-a", "-b"]), folder.root.join("b")));
}

#[test]
fn a_recipe_from_a_program_is_checked_and_merged_as_a_file_is() {
    let folder = Folder::new();
    let text = "until = 2024-12-31\ncap.per_file = 2\n[[repo]]\nsource = 'o/n'\nsplit = 'val'";
    let from_file = folder.recipe(text).unwrap();
    let from_value = |per_file| {
        let mut recipe = Recipe::default();
        (recipe.until, recipe.cap.per_file) = ("2024-12-31".parse().ok(), per_file);
        let split = Some(repoquarry_splits::CrossRepoSplit::Val.into());
        recipe.repo.push(RepoTable { source: "o/n".into(), split, ..Default::default() });
        Config::in_folder(Some(recipe), Options::default(), &folder.root)
    };
    let shown = |it: &Config| format!("{:?}", (&it.repositories, &it.pins, &it.settings));
    assert_eq!(shown(&from_value(2).unwrap()), shown(&from_file));
    assert_eq!(from_value(2).unwrap().lock_file, folder.root.join("dataset/dataset.lock"));
    assert!(folder.refusal(from_value(0)).starts_with("`cap.per_file`: 0 would allow nothing"));
}

#[test]
fn a_tokenizer_is_a_path_before_it_is_a_hub_name() {
    let folder = Folder::new();
    folder.write("local/one@2/vocab.json", "");
    let named = |text: &str| Options { tokenizer: Some(text.to_owned()), ..sample() };
    for (options, expected) in [
        (sample(), "sample"),
        (Options { sample: true, ..repos(&["o/n"]) }, "hub Salesforce/codet5p-220m"),
        (Options { imports: strings(&["a=b"]), ..sample() }, "hub Salesforce/codet5p-220m"),
        (Options { only: vec![Part::Qna], ..named("o/n") }, "none"),
        (named("none"), "none"),
        (named("roberta-base"), "hub roberta-base"),
        (named("o/n-0.6B@refs/pr/1"), "hub o/n-0.6B at refs/pr/1"),
        (named("local/one@2"), "$/local/one@2"),
        (named("gone/tokenizer.json"), "$/gone/tokenizer.json"),
        (named("./sample"), "$/sample"),
    ] {
        assert_eq!(folder.location(folder.config(options).unwrap().tokenizer.as_ref()), expected);
    }
}

#[test]
fn embeddings_need_asking_for() {
    let folder = Folder::new();
    let (enabled, none) = ("enabled = true\nmodel = 'o/m'\nrevision = 'r'", Options::default);
    for (keys, options, expected) in [
        ("model = 'o/m'", none(), "none"),
        ("", Options { embed: true, ..none() }, "hub Qwen/Qwen3-Embedding-0.6B"),
        ("", Options { embed_model: Some("./m".into()), ..none() }, "$/m"),
        (enabled, none(), "hub o/m at r"),
        (enabled, Options { embed_model: Some("o/other".into()), ..none() }, "hub o/other"),
        (enabled, Options { only: vec![Part::Docstrings], ..none() }, "none"),
    ] {
        folder.write("dataset.toml", format!("sample = true\n[embedding]\n{keys}"));
        let config = folder.config(options).unwrap();
        assert_eq!(folder.location(config.embedding_model.as_ref()), expected, "{keys}");
    }
    let config = folder.recipe("sample = true\nembedding.file_windows.tokens = 300").unwrap();
    let windows = config.settings.embedding.file_windows;
    assert_eq!((windows.tokens, windows.overlap, windows.min_tokens), (300, 256, 8));
}
