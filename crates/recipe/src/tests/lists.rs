use super::*;
use crate::list;

fn read(folder: &Folder, content: &[u8]) -> Result<Config> {
    folder.write("list", content).config(Options { repos_from: vec!["list".into()], ..repos(&[]) })
}

#[test]
fn a_list_as_people_save_it_is_the_clean_list() {
    let folder = Folder::new();
    for text in [
        "o/a\no/b#v1\n",
        "\u{feff}o/a\r\n\r\no/b#v1",
        "o/a\ro/b#v1\r\u{1a}",
        "# title\n  o/a/\t# why, and \"so\"\n\u{feff}o/b.git#v1\u{a0}#tag",
        "\"# title, quoted\",,\n\"o/a\",,\n,,\no/b#v1;\t",
        "https://github.com/o/a.git/\ngithub.com/o/b#v1",
        "{\"url\": \"https://github.com/o/a\", \"full_name\": \"x/y\", \"about\": \"a # b\"}\no/b#v1",
        "// exported today\n{\"url\": \"https://api.github.com/repos/x/y\", \"full_name\": \"o/a\"}\no/b#v1",
        "{\"url\": \"https://api.github.com/repos/o/a\"}\n{\"url\": null, \"Full_Name\": \"o/b#v1\"}",
        "{\"clone_url\": \"https://github.com/o/a.git\"}\n{\"html_url\": \"https://github.com/o/b#v1\"}",
        "id,name,isFork,\"main language\"\r\n1,o/a,false,\"C, D\"\r\n2,o/b#v1,false,\r\n",
        "Exported today\nOwner;Name\no;a\no;b#v1\n",
        "url\nhttps://github.com/o/a\nhttps://github.com/o/b#v1",
        "[\n  {\"fullName\": \"o/a\", \"name\": \"a\"},\n  \"o/b#v1\"\n]",
        "{\n\"total_count\": 2, \"items\": [{\"name\": \"o/a\"}, {\"nameWithOwner\": \"o/b#v1\"}]}",
    ] {
        let found = folder.repositories(&read(&folder, text.as_bytes()).unwrap());
        assert_eq!(
            found,
            ["o/a https://github.com/o/a", "o/b https://github.com/o/b v1"],
            "{text}"
        );
    }
}

#[test]
fn what_is_no_list_is_refused_with_its_line() {
    let folder = Folder::new();
    let cases: [(&[u8], &str); 13] = [
        (b"Repositories\no/a", "line 1: `Repositories` is not a URL"),
        (b"Exported 01/02/2024\no/a", "title or header"),
        (b"\r\nOwner/Name\r\no/a", "line 2: this is a header"),
        (b"o/a\r- o/b", "line 2: `- o/b` is not"),
        (b"https://host/o/a the best", "line 1: `https://host/o/a the best` is not"),
        (b"url,stars\n", "list lists no repositories"),
        (b"https://SECRET@host/o/a;120", "line 1: `https://***@host/o/a;120` has several"),
        (b"\"o/a\"\t\"120\"", "several columns"),
        (b"[\n  \"https://SECRET@host/o/a\",\n]", "line 3: the JSON array breaks"),
        (b"o/a\n{\"url\": \"https://SECRET@ho", "line 2: the JSON breaks at column 26"),
        (b"{\"name\": \"a\"}", "line 1: the object names no repository"),
        (b"o/a\n# caf\xe9", "line 2 is not UTF-8"),
        (b"# nothing yet\n", "list lists no repositories"),
    ];
    for (content, expected) in cases {
        let message = folder.refusal(read(&folder, content));
        assert!(message.contains("list") && message.contains(expected), "{message}");
        assert!(!message.contains("SECRET"), "{message}");
    }
}

#[test]
fn an_existing_path_may_look_like_prose() {
    let folder = Folder::new();
    folder.repository("My code, 2024", None);
    let config = read(&folder, b"My code, 2024").unwrap();
    assert_eq!(folder.repositories(&config), ["My code, 2024 $/My code, 2024"]);
}

#[test]
fn line_ends_change_neither_entries_nor_line_numbers() {
    let pieces = ["o/n", "é", "#", " ", "\"", ",", "\n", "\n", "{\"url\": \"u\"}", "[", "\u{feff}"];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let text = String::from_iter((0..random.usize(..12)).filter_map(|_| random.choice(pieces)));
        for end in ["\r\n", "\r"] {
            assert_eq!(list::parse(&text.replace('\n', end)), list::parse(&text), "{text:?}");
        }
    }
}
