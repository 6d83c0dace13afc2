//! The forms that one record of predictions may have.

use std::borrow::Cow;

use repoquarry_records::{Cell, Position, Record};
use repoquarry_score::Slot;
use xxhash_rust::xxh3::xxh3_64;

pub(super) const COLUMNS_REMEDY: &str = "give each row an `id` and a `prediction`, both text";

/// The cause of a refusal, and its remedy.
type Refusal = (String, &'static str);

/// What a model wrote for one row.
pub(crate) struct Prediction<'a> {
    pub position: Position,
    pub id: Cow<'a, str>,
    /// A text for each sample, and none for a request that failed. Decoding them only while they are
    /// scored saves a batch of copies.
    pub(super) samples: Vec<Cell<'a>>,
    /// The slot of the prompt that it continues, where the file tells.
    pub slot: Option<Slot>,
    pub variant: Variant,
    pub input: Input,
}

/// What tells apart the records that have the same id, as a hash.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Variant {
    #[default]
    Only,
    /// Each is a further sample.
    Sample(u32),
    /// Each is the same sample again, under another of the harness's filters.
    Filter(u32),
}

/// What the harness made of a row's prompt before the model got it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Input {
    #[default]
    AsExported,
    /// A text was put in a chat template, or after examples.
    Wrapped,
    /// A chat's message was not put in a template.
    Bare,
    Cut,
}

impl<'a> Prediction<'a> {
    pub(super) fn new(position: Position, id: Cow<'a, str>, samples: Vec<Cell<'a>>) -> Self {
        Self { position, id, samples, slot: None, variant: Variant::Only, input: Input::AsExported }
    }

    /// The text of each sample. It is empty for a null.
    pub(crate) fn texts(&self) -> impl Iterator<Item = Cow<'a, str>> {
        self.samples.iter().map(|it| it.text().unwrap_or_default())
    }

    pub(super) fn of(record: &Record<'a>) -> Result<Self, Refusal> {
        let label = |name| Some(xxh3_64(record.text(name)?.trim().as_bytes()) as u32);
        // `resps` is what the model wrote before the task's filters.
        let responses = record.get("resps").or(record.get("filtered_resps"));
        let (id, samples) = match (record.get("prediction"), responses, record.get("custom_id")) {
            (None, Some(responses), _) => {
                let variant = label("filter").map_or(Variant::Only, Variant::Filter);
                return Ok(Self { variant, ..Self::of_harness(record, responses)? });
            }
            (None, None, Some(id)) => (Some(id), choices(record)?),
            (None, ..) if record.get("id").is_none() => (None, Vec::new()),
            (None, ..) => return Err(("the line has no `prediction`".into(), COLUMNS_REMEDY)),
            (Some(given), ..) => (record.get("id").or(record.get("custom_id")), samples(given)?),
        };
        let variant = label("sample").map_or(Variant::Only, Variant::Sample);
        Ok(Self { variant, ..Self::new(record.position, id_in(id)?, samples) })
    }

    /// `doc` is the prompt's row, and `arguments` has what the model was given.
    fn of_harness(record: &Record<'a>, responses: &Cell<'a>) -> Result<Self, Refusal> {
        let field = |name| record.get("doc")?.field(name);
        let remedy = "run the tasks in an export's lm_eval folder";
        let id = field("id").ok_or(("the sample's `doc` has no `id`".into(), remedy))?;
        let given = record.get("arguments").and_then(|it| it.field("gen_args_0")?.field("arg_0"));
        Ok(Self {
            slot: field("slot").and_then(|slot| slot.text()?.parse().ok()),
            input: given.and_then(|given| input(&field("prompt")?, &given)).unwrap_or_default(),
            ..Self::new(record.position, id_in(Some(&id))?, samples(responses)?)
        })
    }
}

fn id_in<'a>(cell: Option<&Cell<'a>>) -> Result<Cow<'a, str>, Refusal> {
    match cell {
        None => Err(("the line has no `id`".into(), COLUMNS_REMEDY)),
        Some(id) if is_text(id) => Ok(id.text().unwrap_or_default()),
        Some(_) => Err(("`id` is not a string".into(), COLUMNS_REMEDY)),
    }
}

fn is_text(cell: &Cell<'_>) -> bool {
    !cell.is_nested() && !matches!(cell, Cell::Flag(_))
}

/// The texts in a text, a message, a chat, or lists of these.
fn samples<'a>(given: &Cell<'a>) -> Result<Vec<Cell<'a>>, Refusal> {
    let (mut found, mut left) = (Vec::new(), vec![(given.clone(), 0)]);
    while let Some((cell, depth)) = left.pop() {
        match cell.items().filter(|_| depth < 3) {
            Some(mut items) => {
                if items.first().is_some_and(|it| it.field("role").is_some()) {
                    items.drain(..items.len() - 1);
                }
                found.extend(items.is_empty().then_some(Cell::Null));
                left.extend(items.into_iter().rev().map(|it| (it, depth + 1)));
            }
            // `[1, 2]` is likelier to be one answer without its quotes than two samples.
            None => match cell.field("content").unwrap_or(cell) {
                text if is_text(&text) && (depth == 0 || !matches!(text, Cell::Number(_))) => {
                    found.push(text)
                }
                _ => {
                    return Err((
                        "`prediction` is not a string, nor a list of strings".into(),
                        COLUMNS_REMEDY,
                    ));
                }
            },
        }
    }
    Ok(found)
}

/// The samples in a line of a batch API's output.
fn choices<'a>(record: &Record<'a>) -> Result<Vec<Cell<'a>>, Refusal> {
    let response = |name| record.get("response")?.field(name);
    let has_failed = record.get("error").is_some_and(|it| *it != Cell::Null)
        || response("status_code").is_some_and(|it| it.text().is_some_and(|code| code != "200"));
    let choice = |it: &Cell<'a>| {
        let given = it.field("text").or_else(|| it.field("message")?.field("content"));
        // A message may come in parts, of which the last text is the reply.
        let parts = given.as_ref().and_then(Cell::items).unwrap_or_default();
        samples(
            &parts.iter().rev().find_map(|part| part.field("text")).or(given).unwrap_or(Cell::Null),
        )
    };
    match response("body").and_then(|body| body.field("choices")?.items()) {
        Some(choices) => Ok(choices.iter().map(choice).collect::<Result<Vec<_>, _>>()?.concat()),
        None if has_failed => Ok(Vec::new()),
        None => Err((
            "the line has a `custom_id` but no `response.body.choices`".into(),
            "give the output of a batch of completions or chat completions in OpenAI's form, or a file of `id` and `prediction`",
        )),
    }
}

fn input(prompt: &Cell<'_>, given: &Cell<'_>) -> Option<Input> {
    let (is_chat, prompt, given) = (prompt.is_nested(), prompt.content()?, given.text()?);
    // A chat API is given its messages as JSON.
    let holds_prompt = |text: &str| text.contains(prompt.trim());
    Some(match (given == prompt, is_chat) {
        (true, true) => Input::Bare,
        (true, false) => Input::AsExported,
        _ if !holds_prompt(&given)
            && !Cell::Json(given.trim()).content().is_some_and(|it| holds_prompt(&it)) =>
        {
            Input::Cut
        }
        (false, true) => Input::AsExported,
        (false, false) => Input::Wrapped,
    })
}
