use super::Outline;
use crate::{Token, documented_functions, tokens};

const FILE: &str = "\
LIMIT = {
    'a': 1,
    'b': 2,
}  # why

@register
class Shape(Base):
    '''A shape.'''

    sides = 0

    @property
    def area(self,
             unit):  # abstract
        '''The area.'''
        return 0

    def name(self): return 'shape'
";

fn text_of(source: &str, index: usize, max_bytes: usize) -> String {
    Outline::new(source.to_owned()).item(index).text(max_bytes)
}

#[test]
fn a_class_is_an_outline_and_other_items_are_whole() {
    assert_eq!(text_of(FILE, 0, 1000), "LIMIT = {\n    'a': 1,\n    'b': 2,\n}  # why");
    assert_eq!(
        text_of(FILE, 1, 1000),
        "@register\nclass Shape(Base):\n    '''A shape.'''\n    sides = 0\n    @property\n    \
         def area(self,\n             unit): ...\n    def name(self): return 'shape'"
    );
    assert_eq!(text_of(FILE, 4, 1000), documented_functions(FILE)[0].code);
}

#[test]
fn a_long_definition_loses_its_docstring_before_its_code() {
    let source = format!("def f():\n  '''Start.\n{}  '''\n  return 1", "  More.\n".repeat(99));
    assert_eq!(text_of(&source, 0, 200), {
        format!("def f():\n  '''Start.\n{}  ...\n  '''\n  return 1", "  More.\n".repeat(3))
    });
    assert_eq!(
        text_of(&format!("A = [\n{}]", " 1,\n".repeat(99)), 0, 20),
        "A = [\n 1,\n 1,\n ...\n]"
    );
    assert_eq!(text_of("A = 'ééééééééé'", 0, 11), "A = 'é...");
}

#[test]
fn text_fits_every_limit() {
    let outline = Outline::new(FILE.to_owned());
    for max_bytes in 3..300 {
        assert!(outline.items().all(|item| item.text(max_bytes).len() <= max_bytes));
    }
}

#[test]
fn tokens_cover_code_that_is_cut_short() {
    use Token::{Keyword, Name, Number, Punctuation};
    let text = |body, is_formatted| Token::String { body, is_formatted };
    let found: Vec<_> = tokens("if é.b >= 1.e5: x = rf'{a}' \\\n '#' # c\n f('open").collect();
    assert_eq!(
        found,
        [
            Keyword("if"),
            Name("é"),
            Punctuation("."),
            Name("b"),
            Punctuation(">="),
            Number,
            Punctuation(":"),
            Name("x"),
            Punctuation("="),
            text("{a}", true),
            text("#", false),
            Name("f"),
            Punctuation("("),
            text("open", false),
        ]
    );
}
