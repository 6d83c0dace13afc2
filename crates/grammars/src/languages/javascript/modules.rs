//! ECMAScript's and CommonJS's modules.

use crate::context::{Project, folder_of, resolved};
use crate::profile::Import;

const EXTENSIONS: [&str; 8] = ["ts", "tsx", "js", "jsx", "mjs", "cjs", "mts", "cts"];

pub(super) fn imports(text: &str, _: usize) -> Vec<Import> {
    let forms = [
        pattern!(r#"^(import|export) (type )?(?<names>.*) from ['"](?<module>[^'"]*)"#),
        pattern!(r#"^(const|let|var|import) (?<names>\{.*\}|\w+) = require \( ['"](?<module>[^'"]*)['"] \)( \. (?<member>\w+))?( ;)?$"#),
        pattern!(r#"^module \. exports = require \( ['"](?<module>[^'"]*)['"] \)( ;)?$"#),
        pattern!(r"^(export|module \. exports =) (?<names>\{( \w+| ,| :)* \})( ;)?$"),
    ];
    let Some([names, module, member]) = forms.iter().find_map(|it| it.groups(text, ["names", "module", "member"])) else {
        let alias = pattern!(r"^(export default|(module \. )?exports( \. (?<name>\w+))?( = module \. exports)? =) (?<value>\w+)( ;)?$");
        let alias = alias.groups(text, ["name", "value"]);
        return Vec::from_iter(alias.map(|[name, value]| Import::new(if name.is_empty() { "default" } else { name }, "", &[value])));
    };
    let (outside, listed) = names.split_once('{').unwrap_or((names, ""));
    let mut found = Vec::new();
    for item in listed.trim_end_matches('}').split(',') {
        match Vec::from_iter(item.split_whitespace().filter(|it| *it != "type"))[..] {
            [name] => found.push(Import::new(name, module, &[name])),
            [name, ":", value] if module.is_empty() => found.push(Import::new(name, module, &[value])),
            [original, _, name] => found.push(Import::new(name, module, &[original])),
            _ => {}
        }
    }
    for item in outside.split(',').filter(|_| !module.is_empty()) {
        match Vec::from_iter(item.split_whitespace())[..] {
            [] if !names.is_empty() => {}
            [] | ["*"] => found.push(Import::new("*", module, &[])),
            ["*", _, name] => found.push(Import::new(name, module, &[])),
            [name] if !member.is_empty() => found.push(Import::new(name, module, &[member])),
            [name] if text.contains(" = require ") => found.push(Import::new(name, module, &[])),
            [name] => found.push(Import::new(name, module, &["default"])),
            _ => {}
        }
    }
    found
}

pub(super) fn locate(project: &mut Project<'_>, from: &str, module: &str, _: &str) -> Vec<String> {
    let field = |text: &str, name: &str| {
        let all = pattern!(r#""(?<key>name|main|source)"\s*:\s*"(?<value>[^"]*)""#).all_groups(text, ["key", "value"]);
        all.into_iter().find(|it| it[0] == name).map(|it| it[1].to_owned())
    };
    let package = project.nearest(from, "package.json");
    let path = match package {
        _ if module == "." => return Vec::new(),
        _ if module.starts_with('.') => resolved(folder_of(from), module),
        Some((folder, _)) if let Some(rest) = module.strip_prefix("@/").or(module.strip_prefix("~/")) => resolved(folder, &format!("src/{rest}")),
        Some((folder, text)) if let Some(rest) = field(&text, "name").and_then(|it| module.strip_prefix(&it)).filter(|it| it.is_empty() || it.starts_with('/')) => resolved(folder, rest),
        _ => return Vec::new(),
    };
    let described = project.text(&resolved(&path, "package.json")).unwrap_or_default();
    let entries = ["source", "main"].into_iter().filter_map(|it| field(&described, it)).chain(["index", "src/index"].map(String::from));
    let places = Vec::from_iter([path.clone()].into_iter().chain(entries.map(|it| resolved(&path, &it))));
    // What is built is not in the repository, but its source is.
    let sources = places.iter().filter_map(|it| it.strip_prefix("build/").or(it.strip_prefix("dist/")));
    let sources = Vec::from_iter(sources.flat_map(|it| [it.to_owned(), format!("src/{it}")]));
    let mut candidates = places.iter().chain(&sources).flat_map(|place| {
        let stem = place.rsplit_once('.').filter(|it| EXTENSIONS.contains(&it.1)).map_or(&**place, |it| it.0);
        [place.clone()].into_iter().chain(EXTENSIONS.map(|it| format!("{stem}.{it}")))
    });
    Vec::from_iter(candidates.find(|it| !it.ends_with(".json") && project.has(it)))
}
