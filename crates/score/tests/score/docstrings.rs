//! The metrics of docstrings.

use repoquarry_score::{DocstringScores, template_docstring};

const TARGET: &str = "Adds two numbers.\n\nArgs:\n    a (int): The first.\n    b: The second.\n\nReturns:\n    Their sum.";

#[test]
fn a_docstring_is_found_in_each_form_that_models_give_it() {
    for prediction in [
        format!("{TARGET}\n\"\"\"\ndef other(): pass"),
        format!(
            "<think>Args:</think>Here it is:\n```python\ndef add(a, b):\n    \"\"\"{TARGET}\n    \"\"\"\n```"
        ),
        format!("```\n{TARGET}\n```<|im_end|>"),
        format!("r\"\"\"{TARGET}\"\"\""),
        format!("Here is the docstring.\n\n\"\"\"\n{TARGET}\n\"\"\""),
        format!(
            "```python\ndef f():  # noqa\n    \"\"\"{TARGET}\"\"\"\n```\nUsage:\n```python\nf(1)\n```"
        ),
        format!("{TARGET}\n\"\"\"\n```python\ndef g():\n    \"\"\"Other.\"\"\"\n```"),
        format!("{TARGET}<|endoftext|>import os"),
    ] {
        let scores = DocstringScores::of(&prediction, TARGET, "add(a, b)");
        assert!(
            scores.exact_match && scores.google_style && scores.arguments_match,
            "{prediction}"
        );
        assert_eq!((scores.bleu, scores.rouge_l), (1.0, 1.0));
    }
}

#[test]
fn the_arguments_must_be_exactly_the_signatures() {
    let matches = |signature| DocstringScores::of(TARGET, TARGET, signature).arguments_match;
    assert_eq!(
        ["f(b, a)", "f(a)", "f(a, b, c)", "f(a, c)"].map(matches),
        [true, false, false, false]
    );
}

#[test]
fn the_template_has_the_form_and_few_of_the_words() {
    let scores = DocstringScores::of(&template_docstring("add(a, b)"), TARGET, "add(a, b)");
    assert!(scores.google_style && scores.arguments_match && !scores.exact_match);
    // Of its 11 words and the target's 14, 6 are common.
    assert_eq!(scores.rouge_l, 2.0 * 6.0 / 25.0);
}
