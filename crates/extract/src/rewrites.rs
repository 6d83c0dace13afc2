//! Finds the assertions of a commit that only say again what the commit removes.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};
use repoquarry_language::{Assertion, Claim};
use repoquarry_languages::AnyLanguage;

use crate::novelty::TestEdit;
use crate::test_version::TestVersion;

/// This many of a test's removed assertions are compared with each added one.
const MAX_PORTED: usize = 100;

/// An assertion that only one side of the commit has.
struct Changed<'a> {
    /// The number of its file among the edits, and its own in that file.
    place: (usize, usize),
    source: &'a str,
    assertion: &'a Assertion,
    claim: Claim<'a>,
}

/// Takes the rewrites out of `new`, which lists the new assertions of each edit in order, and
/// returns how many there were.
pub(crate) fn remove_rewrites(edits: &[TestEdit<'_>], new: &mut [Vec<usize>]) -> u64 {
    if edits.iter().all(|edit| edit.middle(edit.old).next().is_none()) {
        return 0;
    }
    let count = |new: &[Vec<usize>]| new.iter().map(|it| it.len() as u64).sum::<u64>();
    let (candidates, mut languages) = (count(new), Vec::new());
    for (edit, _) in edits.iter().zip(&*new).filter(|(_, new)| !new.is_empty()) {
        languages.extend(Some(edit.new.language).filter(|it| !languages.contains(it)));
    }
    for language in languages {
        let rewrites = rewrites(language, edits, new);
        for (file, (edit, new)) in edits.iter().zip(&mut *new).enumerate() {
            // An assertion inside a rewrite, such as a tolerance, is part of it.
            let mut rewritten_until = 0;
            let of_file = edit.new.assertions.iter().enumerate().filter(|_| !rewrites.is_empty());
            let dropped = HashSet::from_iter(of_file.filter_map(|(index, assertion)| {
                if rewrites.contains(&(file, index)) {
                    rewritten_until = assertion.span().end.max(rewritten_until);
                }
                (assertion.span().end <= rewritten_until).then_some(index)
            }));
            new.retain(|index| !dropped.contains(index));
        }
    }
    candidates - count(new)
}

/// The places of the added assertions that a removed one accounts for.
fn rewrites(
    language: AnyLanguage,
    edits: &[TestEdit<'_>],
    new: &[Vec<usize>],
) -> HashSet<(usize, usize)> {
    let versions = |is_new: bool| {
        let all = edits.iter().map(|edit| if is_new { edit.new } else { edit.old }).enumerate();
        Vec::from_iter(all.filter(|(_, version)| version.language == language))
    };
    let (before, after) = (versions(false), versions(true));
    let mut removed = only_in(&before, &after);
    if removed.is_empty() {
        return HashSet::default();
    }
    let mut added = only_in(&after, &before);
    // An assertion that was only moved has the first call on the one that it was moved from.
    added.sort_by_key(|it| new[it.place.0].binary_search(&it.place.1).is_ok());
    let files = Vec::from_iter(before.iter().chain(&after).map(|(_, version)| &**version.text));
    let changed = Vec::from_iter(removed.iter().chain(&added).map(|it| (it.source, it.assertion)));
    let claims = language.claims(&files, &changed);
    removed.iter_mut().chain(&mut added).zip(claims).for_each(|(it, claim)| it.claim = claim);

    // The likeliest pairs are made first, because each removed assertion accounts for only one.
    let (mut sides, mut places) = ([removed, added], HashSet::default());
    pair_off(&mut sides, &mut places, |it| (it.assertion.function(), it.claim.digest));
    let renamed = Renamed::between(language, &sides);
    pair_off(&mut sides, &mut places, |it| (it.outline(), renamed.other_names(it)));
    pair_off(&mut sides, &mut places, |it| it.claim.digest);

    // A port to another framework may also wrap a test in a new group, or split an assertion up.
    fn own_title<'a>(changed: &Changed<'a>) -> &'a str {
        changed.assertion.function().rsplit(" > ").next().unwrap_or_default()
    }
    let mut removed = HashMap::<_, Vec<_>>::default();
    sides[0]
        .iter()
        .for_each(|it| removed.entry(own_title(it)).or_default().push((it.source, it.assertion)));
    let is_ported = |it: &&Changed<'_>| {
        let mut candidates = removed.get(own_title(it)).into_iter().flatten().take(MAX_PORTED);
        candidates.any(|&old| language.is_ported(old, (it.source, it.assertion)))
    };
    places.extend(sides[1].iter().filter(is_ported).map(|it| it.place));
    places
}

/// The assertions of `versions` whose identities `others` lack, or have less often.
fn only_in<'a>(
    versions: &[(usize, &'a TestVersion)],
    others: &[(usize, &TestVersion)],
) -> Vec<Changed<'a>> {
    let others = Vec::from_iter(others.iter().flat_map(|(_, it)| &it.assertions));
    let mut shared = counts(others.iter().map(|it| it.identity));
    let all = versions.iter().flat_map(|&(file, version)| {
        version.assertions.iter().enumerate().map(move |(index, assertion)| Changed {
            place: (file, index),
            source: &version.text,
            assertion,
            claim: Claim::default(),
        })
    });
    all.filter(|it| !take_one(&mut shared, &it.assertion.identity)).collect()
}

/// Takes pairs with equal keys out of the removed and the added assertions, and notes the added.
fn pair_off<'a, Key: Hash + Eq>(
    [removed, added]: &mut [Vec<Changed<'a>>; 2],
    places: &mut HashSet<(usize, usize)>,
    key: impl Fn(&Changed<'a>) -> Key,
) {
    let (mut unpaired, mut wanted) =
        (counts(removed.iter().map(&key)), counts(added.iter().map(&key)));
    removed.retain(|it| !take_one(&mut wanted, &key(it)));
    places.extend(added.extract_if(.., |it| take_one(&mut unpaired, &key(it))).map(|it| it.place));
}

fn counts<Key: Hash + Eq>(keys: impl Iterator<Item = Key>) -> HashMap<Key, usize> {
    let mut counts = HashMap::with_capacity_and_hasher(keys.size_hint().0, Default::default());
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}

fn take_one<Key: Hash + Eq>(counts: &mut HashMap<Key, usize>, key: &Key) -> bool {
    counts.get_mut(key).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
}

impl<'a> Changed<'a> {
    /// What the renaming of a variable leaves as it was.
    fn outline(&self) -> (&'a str, u64) {
        (self.assertion.function(), self.claim.pattern)
    }
}

/// The variables that only one side of a commit has: each with its function's name, or with `None`
/// if that holds for whole files.
struct Renamed<'a>(HashSet<(Option<&'a str>, &'a str)>);

impl<'a> Renamed<'a> {
    /// It reads only the files in which two assertions differ in nothing but names.
    fn between(language: AnyLanguage, sides: &[Vec<Changed<'a>>; 2]) -> Self {
        let outlines =
            sides.each_ref().map(|side| HashSet::from_iter(side.iter().map(Changed::outline)));
        let alike = [0, 1].map(|side| {
            Vec::from_iter(
                sides[side].iter().filter(|it| outlines[1 - side].contains(&it.outline())),
            )
        });
        let names = HashSet::from_iter(alike.iter().flatten().flat_map(|it| &it.claim.names));
        let [old, new] = alike.map(|mut alike| {
            alike.sort_by_key(|it| it.place);
            alike.dedup_by_key(|it| (it.place.0, it.assertion.scope));
            let mut variables = HashSet::default();
            for of_file in alike.chunk_by(|a, b| a.place.0 == b.place.0) {
                let source = of_file[0].source;
                let offsets = Vec::from_iter(of_file.iter().map(|it| it.assertion.target_start));
                let ranges = of_file.iter().zip(language.definitions_around(source, &offsets));
                let functions = ranges.filter_map(|(it, range)| {
                    Some((Some(it.assertion.function()), source.get(range?)?))
                });
                for (function, code) in functions {
                    let found =
                        language.variables(code).into_iter().filter(|it| names.contains(it));
                    variables.extend(found.flat_map(|name| [(function, name), (None, name)]));
                }
                let unseen =
                    names.iter().map(|it| **it).filter(|it| !variables.contains(&(None, *it)));
                let found = language.variables_among(source, &Vec::from_iter(unseen));
                variables.extend(found.into_iter().map(|name| (None, name)));
            }
            variables
        });
        Self(old.symmetric_difference(&new).copied().collect())
    }

    /// The names of a claim that were not renamed.
    fn other_names(&self, changed: &Changed<'a>) -> Vec<&'a str> {
        let scopes = [None, Some(changed.assertion.function())];
        let mut names = changed.claim.names.clone();
        names.retain(|name| !scopes.iter().any(|scope| self.0.contains(&(*scope, name))));
        // A new name can change the order of a symmetric check's operands.
        if names.len() < changed.claim.names.len() {
            names.sort_unstable();
        }
        names
    }
}
