//! What a run's scores alone would hide.

use repoquarry_text::{counted, number};

use crate::predictions::Input;

/// Something about a prediction that a reader of its score should know.
#[derive(Clone, Copy)]
pub(crate) enum Remark {
    Given,
    Matches,
    Empty,
    Reply,
    ReplyWithoutAnswer,
    /// It would match as the continuation of a prefix instead of a prompt, or the reverse.
    OffByABracket,
    FailedRequest,
    Wrapped,
    Bare,
    Cut,
}

/// How many predictions each remark applies to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Remarks([u64; Remark::Cut as usize + 1]);

impl Remarks {
    pub(crate) fn count(&mut self, remark: Remark, applies: bool) {
        self.0[remark as usize] += u64::from(applies);
    }

    pub(crate) fn count_input(&mut self, input: Input) {
        self.count(Remark::Wrapped, input == Input::Wrapped);
        self.count(Remark::Bare, input == Input::Bare);
        self.count(Remark::Cut, input == Input::Cut);
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(all, more)| *all += more);
    }

    pub(crate) fn of(&self, remark: Remark) -> u64 {
        self.0[remark as usize]
    }

    /// A sentence or two for each remark that applies to the run of this name.
    pub(crate) fn notes(&self, name: &str) -> Vec<String> {
        let (shown, given) = (|remark| number(self.of(remark)), number(self.of(Remark::Given)));
        let prompts = |remark| counted(self.of(remark), "prompt");
        #[rustfmt::skip]
        let notes = [
            (Remark::Empty, format!(
                "Empty or null predictions count as wrong, and {name} has {} among {given}.", shown(Remark::Empty))),
            (Remark::Reply, format!(
                "Of the {given} predictions of {name}, {} were read as replies, and {} of those held no answer.",
                shown(Remark::Reply), shown(Remark::ReplyWithoutAnswer))),
            (Remark::OffByABracket, format!(
                "{} predictions of {name} are wrong only in their first bracket. An export may move that \
                 bracket from the prompt to the completion, so score against the dataset or export \
                 that the model's input came from.", shown(Remark::OffByABracket))),
            (Remark::FailedRequest, format!(
                "{name} has {} that failed and gave no prediction. Send them again, and put both outputs in one folder.",
                counted(self.of(Remark::FailedRequest), "request"))),
            (Remark::Wrapped, format!(
                "The harness wrapped {} of {name} in other text, such as a chat template. For a chat model, \
                 export with --style chat; otherwise leave --apply_chat_template out.", prompts(Remark::Wrapped))),
            (Remark::Bare, format!(
                "The harness gave the model {} of {name} without a chat template. Add --apply_chat_template.",
                prompts(Remark::Bare))),
            (Remark::Cut, format!(
                "The harness cut or changed {} of {name}. Run it with the command on the export's card.",
                prompts(Remark::Cut))),
        ];
        // A wrong tuple can look like a misplaced bracket too, so a few are no sign of anything.
        let harmless = |remark| match remark {
            Remark::OffByABracket => 2 + self.of(Remark::Matches) / 50,
            _ => 0,
        };
        notes.into_iter().filter(|it| self.of(it.0) > harmless(it.0)).map(|it| it.1).collect()
    }
}
