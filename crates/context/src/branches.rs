//! Tells which branches of an `if` never run under a current Python 3 on Linux.

use std::cmp::Ordering;

use foldhash::{HashMap, HashSet};
use repoquarry_python::OutlineItem;

/// Follows the items of a module or a class in source order.
#[derive(Default)]
pub(crate) struct Branches {
    dead: HashSet<usize>,
    /// For each parent, whether a branch of its latest `if` is sure to have been taken.
    is_taken: HashMap<Option<usize>, bool>,
}

impl Branches {
    /// Whether the next item never runs.
    pub(crate) fn is_dead(&mut self, item: OutlineItem<'_>) -> bool {
        let parent = item.ancestors().next().map(OutlineItem::index);
        let line = item.header_lines().next_back().map_or("", |line| line.text);
        let (keyword, rest) =
            line.split_at(line.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(0));
        let was_taken =
            self.is_taken.remove(&parent) == Some(true) && matches!(keyword, "elif" | "else");
        let holds = matches!(keyword, "if" | "elif").then(|| truth(condition(rest))).flatten();
        if was_taken || holds == Some(true) {
            self.is_taken.insert(parent, true);
        }
        let is_dead =
            was_taken || holds == Some(false) || parent.is_some_and(|it| self.dead.contains(&it));
        self.dead.extend(is_dead.then_some(item.index()));
        is_dead
    }
}

/// The text up to the header's colon.
fn condition(header: &str) -> &str {
    let mut depth = 0;
    let end = header.find(|c| {
        depth += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        c == ':' && depth == 0
    });
    &header[..end.unwrap_or(header.len())]
}

fn truth(condition: &str) -> Option<bool> {
    if condition.split_whitespace().any(|word| matches!(word, "and" | "or" | "if")) {
        return None;
    }
    let condition = condition.trim().trim_start_matches('(');
    let (is_negated, condition) =
        condition.strip_prefix("not ").map_or((false, condition), |it| (true, it));
    let compact = condition.replace([' ', '(', ')', '"', '\''], "");
    let (left, rest) =
        compact.split_at(compact.find(['<', '>', '=', '!']).unwrap_or(compact.len()));
    let right = rest.trim_start_matches(['<', '>', '=', '!']);
    let order = match (left, right) {
        ("TYPE_CHECKING" | "typing.TYPE_CHECKING", "") if is_negated => return Some(true),
        (_, "") => return flag(left).map(|it| it != is_negated),
        ("sys.platform", "linux") | ("os.name", "posix") | ("platform.system", "Linux") => {
            Ordering::Equal
        }
        ("__name__", "__main__") | ("sys.platform" | "os.name" | "platform.system", _) => {
            Ordering::Less
        }
        _ => version_order(left, right)?,
    };
    let holds = match &rest[..rest.len() - right.len()] {
        "==" => order.is_eq(),
        "!=" => order.is_ne(),
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        ">" => order.is_gt(),
        ">=" => order.is_ge(),
        _ => return None,
    };
    Some(holds != is_negated)
}

/// The value of a constant, or of a name such as `six.PY2` or `_is_py3`.
fn flag(name: &str) -> Option<bool> {
    if let Some(system) = name.strip_prefix("sys.platform.startswith") {
        return Some(system.contains("linux"));
    }
    let name = name.rsplit('.').next()?.replace('_', "").to_ascii_lowercase();
    match name.trim_start_matches("is") {
        "true" | "1" | "py3" | "py3k" | "python3" | "linux" | "posix" => Some(true),
        "false" | "0" | "py2" | "py2k" | "py26" | "py27" | "python2" => Some(false),
        "win" | "win32" | "windows" | "macos" | "osx" | "darwin" => Some(false),
        _ => None,
    }
}

/// How a part of `sys.version_info` compares with some numbers.
fn version_order(left: &str, right: &str) -> Option<Ordering> {
    let numbers: Vec<u32> =
        right.split_terminator(',').map(|it| it.parse().ok()).collect::<Option<_>>()?;
    match left.split_once("version_info")?.1 {
        "[0]" | ".major" | "[:1]" => Some([3][..].cmp(&numbers)),
        "" | "[:2]" | "[0:2]" | "[:3]" | "[0:3]" => Some([3, u32::MAX][..].cmp(&numbers)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_system_is_linux() {
        for holds in
            ["platform.system() == 'Linux'", "sys.platform.startswith('linux')", "not IS_WINDOWS"]
        {
            assert_eq!(super::truth(holds), Some(true), "{holds}");
        }
        for fails in
            ["sys.platform == 'darwin'", "sys.platform.startswith('win')", "os.name != 'posix'"]
        {
            assert_eq!(super::truth(fails), Some(false), "{fails}");
        }
    }
}
