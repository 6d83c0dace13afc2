//! Docstring pairs from repositories.

use crate::support::{Sandbox, WORD_TOKENIZER, docstring, function, select};

const SPANISH: &str = "Calcula el resultado de la operación para todos los valores.\n\nArgs:\n    \
    value: El número con el que se empieza.\n\nReturns:\n    El resultado, que nunca es negativo.";
const NUMPY: &str = "Works out the size of a value.\n\nParameters\n----------\nvalue : int\n    \
    The number to start from.\n\nReturns\n-------\nint\n    The result of the work.";

/// One function for each step, named after it.
fn library() -> Sandbox {
    let plain = |name: &str, body: &str| function(name, &docstring(name), body);
    let told = |name: &str, text: &str| function(name, text, "return value + 1");
    let sum = Vec::from_iter((0..60).map(|n| format!("part_{n}(value)"))).join(" + ");
    let near = |last: &str| plain("near", &format!("return {sum} + {last}"));
    let core = [
        plain("kept", "return abs(value)  # never negative"),
        plain("kept", "return abs(value)  # another comment"),
        plain("empty", ""),
        plain("huge", &format!("return '{}'", "x".repeat(5000))),
        plain("stub", "raise NotImplementedError"),
        told("spanish", SPANISH),
        told("markup", &docstring("<b>bold</b> form")),
        told("terse", "Adds one.\n\nArgs:\n    value: A number.\n\nReturns:\n    The sum."),
        told("wordy", &docstring(&"very long ".repeat(130))),
        told("half", docstring("half").split("\n\nReturns").next().unwrap()),
        told("numpy", NUMPY),
        near("1"),
        near("2"),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("tokenizer.json", WORD_TOKENIZER);
    sandbox.repo("lib").commit(&[
        ("core.py", core.concat()),
        ("copy.py", core[0].clone()),
        ("tests/helpers.py", plain("helper", "return value")),
        ("venv/other.py", plain("vendored", "return value")),
    ]);
    sandbox
}

#[test]
fn a_pair_has_its_clean_code_both_docstrings_and_its_place() {
    let sandbox = Sandbox::new();
    let method = "class A:\n    @cached\n    async def size(self, value):\n        \
        \"\"\"Works out the size of a value.\n\n        Args:\n            value: The number to \
        start from.\n\n        Returns:\n            The result, which is never negative.\n        \
        \"\"\"\n        # a comment\n        return \"a # b\"\n";
    let repo = sandbox.repo("lib");
    repo.commit(&[("pkg/a.py", method), ("test_a.py", "assert works()\n")]);
    let rows = sandbox.build("me/lib=lib").rows("docstrings");
    assert_eq!(
        select(&rows, "source repo_id path function_name lineno cross_repo_split commit_sha"),
        [format!("github-repos|me/lib|pkg/a.py|size|3|train|{}", repo.head())]
    );
    assert_eq!(rows[0]["code"], "@cached\nasync def size(self, value):\n    return \"a # b\"");
    assert_eq!(rows[0]["docstring_indented"], docstring("size"));
    assert_eq!(rows[0]["docstring"], docstring("size").replace("\n    ", "\n"));
}

#[test]
fn each_drop_is_counted_and_kept_with_its_reason_and_match() {
    let sandbox = library();
    let dataset = sandbox.build("lib --tokenizer tokenizer.json --keep-rejected");
    assert_eq!(
        dataset.funnel("github-repos"),
        "found 15, not_google_style 2, duplicate 1, empty 1, too_long 1, not_english 1, markup 1, \
         too_few_tokens 1, too_many_tokens 1, duplicate_after_cleaning 1, kept 5"
    );
    let rejected = dataset.rows("docstrings-rejected");
    assert_eq!(
        select(&rejected, "function_name reason matched"),
        [
            "kept|duplicate|lib:copy.py:1",
            "kept|duplicate_after_cleaning|lib:copy.py:1",
            "empty|empty|null",
            "huge|too_long|null",
            "spanish|not_english|null",
            "markup|markup|null",
            "terse|too_few_tokens|null",
            "wordy|too_many_tokens|null",
            "half|not_google_style|null",
            "numpy|not_google_style|null",
        ]
    );
    assert!(rejected[1]["code"].ends_with("# another comment"), "{:?}", rejected[1]);
    dataset.run.says("duplicate_after_cleaning");
}

#[test]
fn each_setting_moves_its_own_rows() {
    let sandbox = library();
    // All on one cache, so a setting that a task's key left out would show.
    for (keys, expected) in [
        ("", "kept stub near near helper"),
        ("docstrings.either_section = true", "kept stub half near near helper"),
        ("docstrings.numpy_style = true", "kept stub numpy near near helper"),
        ("docstrings.english_only = false", "kept stub spanish near near helper"),
        ("docstrings.drop_markup = false", "kept stub markup near near helper"),
        ("docstrings.min_tokens = 5", "kept stub terse near near helper"),
        ("docstrings.max_tokens = 300", "kept stub wordy near near helper"),
        ("docstrings.max_chars = 6000", "kept huge stub near near helper"),
        ("docstrings.min_chars = 2000", ""),
        ("docstrings.drop_tests = true", "kept stub near near"),
        ("docstrings.drop_tests = true\ntest_paths = 'core.py'", "kept helper"),
        ("docstrings.drop_stubs = true", "kept near near helper"),
        ("docstrings.drop_near_duplicates = true", "kept stub near helper"),
        ("vendored = 'tests'", "kept stub near near vendored"),
        ("limits.file_bytes = 1000", "kept helper"),
    ] {
        sandbox.recipe(&format!("repos = 'lib'\nonly = 'docstrings'\n{keys}"));
        let names =
            sandbox.build("--tokenizer tokenizer.json").select("docstrings", "function_name");
        assert_eq!(names.join(" "), expected, "{keys}");
    }
    let unbounded = sandbox.build("lib --tokenizer none").select("docstrings", "function_name");
    assert_eq!(unbounded.join(" "), "kept stub terse wordy near near helper");
}

#[test]
fn a_near_duplicate_names_the_row_it_matched() {
    let sandbox = library();
    sandbox.recipe("repos = 'lib'\nkeep_rejected = true\ndocstrings.drop_near_duplicates = true");
    let dataset = sandbox.build("--tokenizer tokenizer.json");
    let line = &dataset.rows("docstrings")[2]["lineno"];
    let rejected = dataset.select("docstrings-rejected", "reason matched");
    assert_eq!(rejected.last().unwrap(), &format!("near_duplicate|lib:core.py:{line}"));
}
