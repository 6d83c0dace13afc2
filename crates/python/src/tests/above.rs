use crate::target_above;

#[test]
fn each_form_gives_its_target() {
    for (above, target) in [
        ("assert a < b <= f(1, 2), 'why'", "f(1, 2)"),
        ("assert (a not in\n  [1,  # one\n   2])", "[1, 2]"),
        ("assert (a) == (b)", "(b)"),
        ("assert (a, b == c)", "(a, b == c)"),
        ("assert not a == b", "not a == b"),
        ("if x: assert a == b and c; y = 1", "a == b and c"),
        ("assert a == pytest.approx(1, rel=2)", "1, rel=2"),
        ("with pytest.raises(E):", "E"),
        ("self.assertEqual(a, {'b':  1}, 'why')", "{'b':  1}"),
        ("self.assertTrue(a, 'why')", "a"),
        ("self.assertRaisesRegex(E, 'a', f)", "E, 'a'"),
        ("np.testing.assert_allclose(a, rtol=1, desired=b)", "b"),
        ("m.assert_called_with(a, b, c=1)", "b"),
    ] {
        let others =
            "m.assert_not_called()  # assert 1\ndef assert_a(b): 'so: assert 2'\npytest.skip(3)";
        let prefix = format!("assert 0\n{above}\n{others}\n");
        assert_eq!(target_above("assert", &format!("{prefix}assert x == ")).unwrap(), target);
        let in_call = target_above("self.assertIn", &format!("{prefix}self.assertIn(x, "));
        assert_eq!(in_call.unwrap(), format!("{target})"));
    }
}

#[test]
fn the_unfinished_assertion_is_not_above_itself() {
    assert_eq!(target_above("pytest.approx", "assert x == pytest.approx("), None);
    assert_eq!(target_above("assert", "assert x == "), None);
}
