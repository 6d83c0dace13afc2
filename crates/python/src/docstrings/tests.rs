use super::{StripError, documented_functions, has_body, strip};
use crate::decode;

fn docstrings(source: &str) -> Vec<String> {
    documented_functions(source).into_iter().map(|function| function.docstring).collect()
}

#[track_caller]
fn check(code: &str, expected: &str) {
    assert_eq!(strip(code).unwrap().code, expected);
}

/// What `strip` says of a function with these lines as its body.
fn fault(body: &str) -> Option<StripError> {
    strip(&format!("async def f():\n    {}", body.replace('\n', "\n    "))).err()
}

const FILE: &str = "\
class A:
    @first(
        1)
    # between
    @second
    async def outer(self):  # one
        '''Outer.'''
        def inner(): 'Inner é.'
        text = '''
def fake():
    \"No.\"
'''
# def fake(): 'No.'
        return [text,
2]  # two
        # after

    def plain(self):
        pass
def last():
    'Last.'
";

#[test]
fn finds_methods_and_nested_functions_with_their_whole_lines() {
    let found = documented_functions(FILE);
    let names: Vec<_> = found.iter().map(|it| (it.name, it.line, &*it.docstring)).collect();
    assert_eq!(names, [("outer", 6, "Outer."), ("inner", 8, "Inner é."), ("last", 20, "Last.")]);
    assert_eq!(found[0].code, FILE.lines().skip(1).take(14).collect::<Vec<_>>().join("\n"));
    check(
        found[0].code,
        "@first(\n    1)\n@second\nasync def outer(self):\n    def inner(): pass\n    text = '''\n\
         def fake():\n    \"No.\"\n'''\n    return [text,\n2]",
    );
}

#[test]
fn the_way_a_file_is_saved_makes_no_difference() {
    let clean = format!("# coding: utf-8\n{FILE}");
    let latin = clean.replace("utf-8", "latin-1").chars().map(|c| c as u8).collect();
    let texts =
        [clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), format!("\u{feff}{clean}")];
    for bytes in texts.map(String::into_bytes).into_iter().chain([latin]) {
        assert_eq!(documented_functions(&decode(&bytes).unwrap()), documented_functions(&clean));
    }
    let code = documented_functions(FILE)[0].code;
    check(&format!("\u{feff}{}\r\n", code.replace('\n', "\r\n")), &strip(code).unwrap().code);
}

#[test]
fn forms_of_a_docstring() {
    for (body, value) in [
        ("\n  r\"\"\"a\\n\"\"\"", "a\\n"),
        ("\n  'a\\n\\x41\\\nb'", "a\nAb"),
        ("\n  'a' u\"b\" \\\n 'c'", "abc"),
        ("\n  (('a'  # and\n'b'))", "ab"),
        ("  # why\n\n  # more\n  'a'", "a"),
        (" 'a'", "a"),
        (" 'a';", "a"),
        (" ''", ""),
    ] {
        let code = format!("def f(a: 'x:' = {{1: 2}}) -> b[1:]:{body}");
        assert_eq!(docstrings(&code), [value], "{body}");
        assert!(!has_body(&code) && !strip(&code).unwrap().has_body, "{body}");
        assert!(strip(&code).unwrap().code.ends_with(" pass"), "{body}");
    }
    for body in ["f'a'", "b'a'", "'a' f'b'", "'a'.b", "'a' % b", "('a',)", "'a', 'b'", "a; 'b'"] {
        let code = format!("def f():\n  {body}");
        assert!(docstrings(&code).is_empty() && has_body(&code), "{body}");
        check(&code, &code);
    }
}

#[test]
fn a_syntax_error_costs_only_its_function() {
    for broken in ["x = (1,", "x = 'a", "x = )", "if x", "x = 1\n<<<<<<< ours\n    y = 2"] {
        let source =
            format!("def a():\n    'A'\n    {broken}\n\ndef b():\n    'B'\n    return 1\n");
        let found = documented_functions(&source);
        let valid: Vec<_> = found.iter().map(|it| (it.name, strip(it.code).is_ok())).collect();
        assert_eq!(valid, [("a", false), ("b", true)], "{broken}");
    }
}

#[test]
fn strings_stay_untouched() {
    let body = "s = \"a # b\"\n  q = f\"\"\"{x}\n      # y\"\"\"\n  'bare'\n  f'{a['#']}'";
    check(&format!("def f():\n  'Doc.'\n  {body}"), &format!("def f():\n  {body}"));
    check("def f():\n  'Doc.'\n  'Bare.'", "def f():\n  'Bare.'");
    check("  def f():\n    return 'a\\\n    b'", "def f():\n  return 'a\\\n    b'");
}

#[test]
fn docstrings_and_comments_go() {
    check("def f(): 'a'; return 1  # b", "def f(): return 1");
    check("def f():\n  'a' ; b\n\n  # c\n  d", "def f():\n  b\n\n  d");
    check(
        "def f():\n  class A:\n    'a'\n  return A",
        "def f():\n  class A:\n    pass\n  return A",
    );
    check("def f(a,  # b\n  # c\n  d):\n  e \\\n  # f\n  g", "def f(a,\n  d):\n  e\n  g");
}

#[test]
fn margins() {
    check("\tdef f():\n\t\treturn a + \\\n\t\t\tb", "def f():\n\treturn a + \\\n\t\tb");
    check("\x0C  def f():\n    a\n\x0C    b", "def f():\n  a\n  b");
    // Cut out at the first token.
    check("def f(a,\n          b):\n        'Doc.'\n        c", "def f(a,\n      b):\n    c");
    check("def f():\n    if a:\n      b", "def f():\n  if a:\n    b");
    check("def f():\n\t\ta", "def f():\n\ta");
    check("@a\n    @b\n    def f():\n        c", "@a\n@b\ndef f():\n    c");
    let wide = "def f():\n        if a:\n                b";
    check(wide, wide);
}

#[test]
fn stubs() {
    for (body, expected) in [
        ("'Doc.'\n  pass", true),
        ("...", true),
        ("'Doc.'; raise NotImplementedError('later')", true),
        ("'Doc.'\n  raise ValueError", false),
        ("'Doc.'\n  a()\n  pass", false),
        ("return", false),
    ] {
        assert_eq!(strip(&format!("@a\ndef f():\n  {body}")).unwrap().is_stub, expected, "{body}");
    }
}

#[track_caller]
fn check_all(bodies: &str, expected: Option<StripError>) {
    let wrong: Vec<_> = bodies.split(" ¦ ").filter(|body| fault(body) != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn python_3_is_accepted() {
    check_all(
        "match a:\n  case [1, *b] | {'c': D(e=f)} as g if h := 1: pass ¦ type X[T: int] = int ¦ \
         f'{a['b']!r:>{c}}' ¦ print(a, file=b) ¦ exec(a) ¦ a = 00 + 0o7 + 1_0 + 07j + 0x_f ¦ \
         with (a as b, c as (d, *e)): pass ¦ with a if b else c as d: pass ¦ a = *b.c(), d ¦ \
         f(a, b=1, *c.d, **e, f=2) ¦ if a := b if c else d: pass ¦ (a): int = 1 ¦ type(a).b = 1 ¦ \
         def g(a, b=1, /, c=2, *, d, **e): pass ¦ try: a\nexcept* (B, C) as d: e ¦ match = case ¦ \
         a: b[:, 1] = c[0] ¦ *[a], b = c ¦ def g[A = b, C: d = e[f]](): h ¦ f'{a:=^9}' ¦ return a, *[b], *(c) ¦ def g[A: b, *C, **D](*e: *C): f ¦ \
         del a, (b.c, d[0]) ¦ a = b = yield ¦ [a async for a in await b] ¦ [*a for a in b] ¦ t'{a}' ¦ \
         f'{*[a],}' ¦ '\\N{EM DASH}\\\\x\\d'",
        None,
    );
}

#[test]
fn python_2_is_its_own_error() {
    check_all(
        "print 'a' ¦ print >>a, b ¦ exec a ¦ exec a.b() in c ¦ `a` ¦ try: a\nexcept B, c: d ¦ \
         raise A, b ¦ 0777 ¦ 1L ¦ ur'a' ¦ a <> b ¦ def g(a, (b, c)): d ¦ lambda (a, b): c ¦ \
         f(async=1) ¦ [a for a in 1, 2]",
        Some(StripError::Python2),
    );
    assert_eq!(strip("def f():\n        a\n\tb"), Err(StripError::Python2));
}

#[test]
fn invalid_syntax_is_refused() {
    check_all(
        "a = 1 +\n2 ¦ a:\n  b ¦ if a:\nb ¦ a\n  b ¦ try: a ¦ try: a\nelse: b\nfinally: c ¦ \
         f(a=1, b) ¦ f(**a, *b) ¦ f(,) ¦ {,} ¦ def g(a=1, b): c ¦ def g(*): a ¦ def g(**a, b): c ¦ \
         def g(/): a ¦ a as b ¦ with a as b(): c ¦ a := 1 ¦ (*a) ¦ f((a)=1) ¦ a + *b ¦ \
         a, b += 1 ¦ a = b += 1 ¦ a, b: c ¦ del a() ¦ assert a, b, c ¦ import a, ¦ raise from a ¦ \
         class A[1]: b ¦ def g(a: *b): c ¦ match a:\n  case B(c=1, d): e ¦ yield from *a ¦ \
         from a import b.c ¦ [yield] ¦ a or lambda: b ¦ a = else ¦ 1_ ¦ bf'a' ¦ b'é' ¦ 'a' b'b' ¦ \
         '\\xZ' ¦ 'C:\\Users' ¦ '\\N{NO SUCH}' ¦ f'{a!z}' ¦ a\u{200b} = 1 ¦ a =\u{a0}1 ¦ '\0'",
        Some(StripError::Syntax),
    );
}

#[test]
fn only_one_function_within_the_limits_is_taken() {
    for code in ["", "# a", "@a", "a = 1", "class A: pass", "def f(): a\nb", "import a\ndef f(): a"]
    {
        assert_eq!(strip(code), Err(StripError::NotOneFunction), "{code}");
    }
    assert_eq!(fault(&("(".repeat(100_000) + &")".repeat(100_000))), Some(StripError::TooComplex));
}

#[test]
fn deep_expressions_do_not_overflow_a_small_stack() {
    let check_depths = || {
        let chains = ["-", "not ", "a + ", "a ** ", "a.", "lambda: ", "a if a else "];
        for link in chains {
            assert_eq!(fault(&format!("{}a", link.repeat(4_900))), None, "{link}");
            let too_long = format!("{}a", link.repeat(100_000));
            assert_eq!(fault(&too_long), Some(StripError::TooComplex), "{link}");
        }
        assert_eq!(fault(&format!("{}a{}", "[".repeat(200), "]".repeat(200))), None);
        // The parser drops the invalid keyword while it is deep inside the minus signs.
        let broken = format!("{}f({}a=1)", "-".repeat(4_900), "a + ".repeat(4_900));
        assert_eq!(fault(&broken), Some(StripError::Syntax));
        assert_eq!(fault(&format!("[{}]", "1, ".repeat(100_000))), None);
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(check_depths).unwrap().join().unwrap();
}

#[test]
fn whatever_survives_random_damage_is_stable() {
    let mut random = fastrand::Rng::with_seed(5);
    let damage =
        ["'", "'''", "#", "\n", "\\\n", "\\", "(", ")", ":", ";", " ", "\t", "é", "f'{", "@"];
    let mut survivors = 0;
    for _ in 0..3000 {
        let mut source = FILE.to_owned();
        for _ in 0..random.usize(1..4) {
            let at = source.floor_char_boundary(random.usize(..source.len()));
            source.insert_str(at, random.choice(damage).unwrap());
        }
        for function in documented_functions(&source) {
            let Ok(stripped) = strip(function.code) else { continue };
            assert_eq!(stripped.has_body, has_body(function.code), "{source}");
            let again = strip(&stripped.code).unwrap_or_else(|error| panic!("{error}: {source}"));
            assert!(again.has_body || stripped.has_body, "{source}");
            survivors += 1;
        }
    }
    assert!(survivors > 3000);
}
