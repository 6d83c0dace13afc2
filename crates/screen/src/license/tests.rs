use super::*;

fn text(id: &str) -> String {
    spdx::license_id(id).unwrap().text().to_owned()
}

fn detected(text: String) -> Option<String> {
    assessed(&[("LICENSE", &text)]).license
}

fn assessed(files: &[(&str, &str)]) -> Assessment {
    assess(&Vec::from_iter(files.iter().map(|&(path, text)| (path.to_owned(), text.to_owned()))))
}

fn project(license: &str) -> String {
    format!("[project]\nlicense = {license}\n")
}

#[test]
fn licence_files_are_told_by_name() {
    for path in "LICENSE licence COPYING COPYING.LESSER UNLICENSE LICENSE-MIT MIT-LICENSE.txt \
        License.rst LICENSE-2.0.txt LICENSES/ LICENSES/MIT.txt"
        .split(' ')
    {
        assert!(is_license_file(path), "{path}");
    }
    for path in "license.py check_license.sh LICENSE-THIRD-PARTY README.md docs/ docs/LICENSE \
        license/ LICENSES/vendor/ LICENSES/vendor/MIT.txt licensed.txt"
        .split(' ')
    {
        assert!(!is_license_file(path), "{path}");
    }
}

#[test]
fn common_licences_need_no_full_store() {
    for id in "MIT MIT-0 BSD-2-Clause BSD-3-Clause ISC 0BSD Apache-2.0 Unlicense MPL-2.0 \
        GPL-2.0-only GPL-3.0-only LGPL-2.0-only LGPL-2.1-only LGPL-3.0-only AGPL-3.0-only"
        .split(' ')
    {
        let saved_on_windows = format!("\u{feff}{}", text(id).replace('\n', "\r\n"));
        let found = common::leading_license(&words::words_of(&saved_on_windows)).expect(id);
        assert_eq!((found.id, found.is_certain), (id, true));
    }
}

#[test]
fn rare_licences_are_not_taken_for_their_common_relatives() {
    for id in ["JSON", "X11", "ECL-2.0", "BSD-4-Clause", "BSD-3-Clause-Clear", "Zlib", "CC0-1.0"] {
        assert_eq!(detected(text(id)).as_deref(), Some(id));
    }
}

#[test]
fn a_rare_licence_is_told_by_its_version_and_under_a_heading() {
    for id in ["OLDAP-2.2.2", "OLDAP-2.3", "CC-BY-SA-2.0", "CC-BY-SA-2.5", "SWL", "TCL", "FSFAP"] {
        let file = format!("Shop License\n\nCopyright (c) 2020 The Shop Authors\n\n{}", text(id));
        assert_eq!(detected(file).as_deref(), Some(id));
    }
}

#[test]
fn lower_case_splits_no_word() {
    // In lower case its first letter is an `i` and a combining dot, which is no letter.
    assert_eq!(words::words_of("İzmir Labs"), ["i\u{307}zmir", "labs"]);
}

#[test]
fn bundled_notices_do_not_hide_the_first_licence() {
    for (own, bundled) in
        [("BSD-3-Clause", "Apache-2.0"), ("MIT", "GPL-3.0"), ("Apache-2.0", "MIT")]
    {
        let file = format!("{}\n\nThis project bundles:\n\n{}", text(own), text(bundled));
        assert_eq!(detected(file).as_deref(), Some(own));
    }
}

#[test]
fn a_short_apache_notice_counts() {
    let apache = text("Apache-2.0");
    let notice = &apache[apache.find("Copyright [yyyy]").unwrap()..];
    assert_eq!(detected(notice.to_owned()).as_deref(), Some("Apache-2.0"));
}

#[test]
fn a_reworded_bsd_licence_counts() {
    let reworded = text("BSD-3-Clause")
        .replace(
            "Neither the name of the copyright holder nor the names of its contributors may",
            "The name of the author may not",
        )
        .replace("COPYRIGHT HOLDERS AND CONTRIBUTORS", "AUTHOR")
        .replace("COPYRIGHT HOLDER OR CONTRIBUTORS", "AUTHOR");
    assert_eq!(detected(reworded).as_deref(), Some("BSD-3-Clause"));
}

#[test]
fn none_is_better_than_a_wrong_licence() {
    let mit = text("MIT");
    for file in [
        String::new(),
        "All rights reserved.".to_owned(),
        mit.replace("and/or sell", ""),
        "é".repeat(1 << 16),
        format!("{mit}\nCommercial use is not permitted."),
        format!("{}\nYou may not sell the software.", text("Apache-2.0")),
        format!("This is under the GPL. One file keeps these terms:\n\n{mit}"),
        format!("All rights reserved. Third-party code is under these terms:\n\n{mit}"),
    ] {
        assert_eq!(detected(file), None);
    }
}

#[test]
fn a_notice_above_the_text_changes_nothing() {
    let gpl = text("GPL-2.0-only");
    let notice = &gpl[gpl.rfind("This program is free software").unwrap()..][..600];
    assert_eq!(detected(format!("{notice}\n\n{gpl}")).as_deref(), Some("GPL-2.0-only"));
}

#[test]
fn the_closing_advice_that_spdx_leaves_out_changes_nothing() {
    let advice = "This General Public License does not permit incorporating your program into\nproprietary programs.";
    let file = format!("{}\n{advice}", text("GPL-2.0-only"));
    assert_eq!(detected(file).as_deref(), Some("GPL-2.0-only"));
}

#[test]
fn a_condition_added_anywhere_is_disputed() {
    let mut random = fastrand::Rng::with_seed(1);
    let conditions = [
        "It may not be sold.",
        "This software is for research purposes only.",
        "Use by any military is prohibited.",
        "The Software may not be used to train models.",
        "Copyright (c) 2024 Acme. For non-commercial use only.",
        "Distribution to a third party is restricted.",
    ];
    for id in ["MIT", "BSD-3-Clause", "ISC", "Apache-2.0", "GPL-3.0-only"] {
        let official = text(id);
        let ends = official.match_indices("\n\n").map(|(at, _)| at).chain([0, official.len()]);
        let ends = Vec::from_iter(ends);
        for condition in conditions {
            let (before, after) = official.split_at(*random.choice(&ends).unwrap());
            let found = assessed(&[("LICENSE", &format!("{before}\n{condition}\n{after}"))]);
            assert!(found.is_disputed && found.license.is_none(), "{id} {condition} {found:?}");
        }
    }
}

#[test]
fn text_that_is_not_recognised_is_disputed_in_any_language_and_file() {
    let riders = [
        "附加条款：本项目仅供学习使用，禁止用于任何商业用途。",
        "Nur für private Zwecke.",
        "Только для личного использования",
        "Ask us before you run this as a paid service.",
        "Everything in enterprise/ falls under enterprise/LICENSE.",
        "Portions are licensed under the Elastic License.",
        "Copyright 2024 Acme. Uso comercial prohibido.",
        "Copyright (c) 2020 张三 禁止商用",
    ];
    for (id, rider) in
        ["MIT", "Apache-2.0", "GPL-3.0-only"].into_iter().flat_map(|id| riders.map(|it| (id, it)))
    {
        let official = text(id);
        let (start, end) = official.split_at(official.rfind(".\n\n").unwrap() + 2);
        for files in [
            &[("LICENSE", &*format!("{rider}\n\n{official}"))][..],
            &[("LICENSE", &format!("{start}\n{rider}\n{end}"))],
            &[("LICENSE", &format!("{official}\nThis project bundles:\n{}\n{rider}", text("ISC")))],
            &[("LICENSE", &official), ("ADDITIONAL_TERMS.txt", rider)],
            &[("LICENSE", &official), ("NOTICE", rider)],
        ] {
            let found = assessed(files);
            assert!(found.is_disputed && found.license.is_none(), "{id} {rider} {found:?}");
        }
    }
}

#[test]
fn copyright_lines_and_notices_are_recognised() {
    for notice in [
        "Copyright (c) 2020 张三",
        "© 2014-2019 J. Doe, van der Berg Ltd. and contributors. All rights reserved.",
        "Copyright 2019 Acme, Inc.\n          2020 Jo Roe <jo@example.org>",
        "python-widget is released under the terms of the MIT license:",
        "SPDX-License-Identifier: MIT",
        "Copyright © 2026 Acme Inc. and individual contributors.\n    Ann Lee, Bo Chen and others",
        "This product includes software developed at Acme (https://example.org/).",
    ] {
        let file = format!("{notice}\n\n{}", text("MIT"));
        let found = assessed(&[("LICENSE", &file), ("NOTICE", notice)]);
        assert_eq!((found.license.as_deref(), found.problem), (Some("MIT"), None));
    }
}

#[test]
fn a_folder_may_have_terms_of_its_own() {
    let (mit, closed) = (text("MIT"), "Only paying customers may use this folder.");
    let files = [
        ("LICENSE", &*mit),
        ("same/LICENSE", &mit),
        ("silent/pyproject.toml", "[project]"),
        ("docs/license.rst", closed),
        ("tests/terms.txt", closed),
        ("a/ee/LICENSE.md", closed),
        ("b/TERMS", closed),
        ("c/pyproject.toml", &project("{ text = 'Proprietary' }")),
        ("e/LICENSES/LicenseRef-Closed.txt", closed),
        ("f/license.rst", ".. include:: ../LICENSE"),
        ("README.md", "# License\nMIT, for commercial and non-commercial use."),
        ("d/COPYING", &text("GPL-3.0-only")),
    ];
    let found = assessed(&Vec::from_iter(files.into_iter().filter(|it| is_evidence(it.0))));
    let allowed = ["MIT".to_owned()];
    assert!(found.is_admitted_by(&allowed));
    assert_eq!(Vec::from_iter(found.folders.keys()), ["a/ee", "b", "c", "d", "e"]);
    assert!(
        assessed(&[files[0], ("README.md", "# License\nMIT, for non-commercial research only.")])
            .is_disputed
    );
    assert!(found.folders.values().all(|it| !it.is_admitted_by(&allowed)));
    assert!(found.folders["d"].is_admitted_by(&["GPL-3.0".to_owned()]));
}

#[test]
fn files_and_declarations_combine() {
    let [mit, apache, gpl, lgpl] = ["MIT", "Apache-2.0", "GPL-3.0-only", "LGPL-3.0-only"].map(text);
    let both = [("LICENSE-MIT", &*mit), ("LICENSE-APACHE", &*apache)];
    let (either, later) = (project("'MIT OR Apache-2.0'"), project("'GPL-3.0-or-later'"));
    let pointer = "Use this under either of LICENSE-MIT and LICENSE-APACHE.";
    let setup =
        "[metadata]\nlicense = BSD\nclassifiers =\n  License :: OSI Approved :: MIT License\n";
    for (files, license) in [
        (&both[..], "Apache-2.0 AND MIT"),
        (&[both[0], both[1], ("pyproject.toml", &either)], "MIT OR Apache-2.0"),
        (&[both[0], both[1], ("LICENSE", pointer)], "Apache-2.0 OR MIT"),
        (&[("COPYING", &gpl), ("COPYING.LESSER", &lgpl)], "LGPL-3.0-only"),
        (&[("COPYING", &gpl), ("pyproject.toml", &later)], "GPL-3.0-or-later"),
        (&[("LICENSE", &text("BSD-3-Clause")), ("setup.cfg", setup)], "BSD-3-Clause"),
        (&[("LICENSE", &mit), ("licenses/widget.txt", &gpl)], "MIT AND GPL-3.0-only"),
        (&[("LICENSES/MIT.txt", &mit)], "MIT"),
        (&[("LICENSE", &gpl), ("LICENSE.qt", &lgpl)], "GPL-3.0-only AND LGPL-3.0-only"),
        (&[both[0], both[1], ("LICENSE", "It is under MIT OR Apache-2.0.")], "Apache-2.0 OR MIT"),
        (
            &[both[0], ("COPYING", &gpl), ("LICENSE", "MIT, and the GPL, either version 3")],
            "GPL-3.0-only AND MIT",
        ),
        (&[("LICENSE", &mit), ("pyproject.toml", &project("{ text = 'See LICENSE' }"))], "MIT"),
        (&[("pyproject.toml", &project("{ text = 'MIT License' }"))], "MIT"),
    ] {
        assert_eq!(assessed(files).license.as_deref(), Some(license));
    }
}

#[test]
fn a_bundled_licence_is_not_the_projects_own() {
    let (mit, own) = (text("MIT"), "All rights reserved. The widget is under the MIT licence.");
    for files in [
        &[("LICENSE", own), ("licenses/widget.txt", &*mit)][..],
        &[("LICENSE", own), ("LICENSE-widget", &mit)],
        &[("licenses/widget.txt", &mit)],
        &[("LICENSE.jquery", &mit)],
        &[("LICENSES/MIT.txt", &mit), ("LICENSES/LicenseRef-Ours.txt", own)],
    ] {
        assert_eq!(assessed(files).license, None);
    }
}

#[test]
fn a_declaration_that_disagrees_is_disputed() {
    for (id, declared) in [
        ("MIT", "'GPL-3.0-only'"),
        ("MIT", "{ text = 'Proprietary' }"),
        ("MIT", "'LicenseRef-Ours'"),
        ("MIT", "{ text = 'MIT with Commons Clause' }"),
        ("MIT", "{ text = 'Business Source License 1.1' }"),
        ("MIT", "{ file = 'TERMS.txt' }"),
        ("GPL-3.0-only", "{ text = 'GPLv2' }"),
    ] {
        let found = assessed(&[("LICENSE", &text(id)), ("pyproject.toml", &project(declared))]);
        assert!(found.is_disputed && found.license.is_none(), "{declared}");
        assert!(found.problem.unwrap().contains("pyproject.toml declares"));
    }
}

#[test]
fn an_expression_must_be_met() {
    let allowed = ["mit", "GPL-3.0"].map(String::from);
    assert!(is_allowed(Some("GPL-3.0-only AND MIT"), &allowed));
    assert!(!is_allowed(Some("Apache-2.0 AND MIT"), &allowed));
    assert!(!is_allowed(Some("LGPL-3.0-only"), &allowed));
    assert!(is_allowed(Some("(Apache-2.0 OR MIT) AND GPL-3.0-or-later"), &allowed));
    assert!(!is_allowed(Some("MIT WITH AdditionRef-Ours"), &allowed));
    assert!(!is_allowed(None, &allowed));
    assert!(is_allowed(None, &["Unknown".into()]));
    assert!(!is_allowed(Some("MIT"), &["unknown".into()]));
}

#[test]
fn ids_are_known_in_any_case() {
    assert!(["MIT", "apache-2.0", "GPL-3.0"].into_iter().all(is_known_id));
    assert!(!["", "BSD", "Apache2"].into_iter().any(is_known_id));
}
