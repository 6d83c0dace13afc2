use repoquarry_score::Slot;

#[test]
fn the_text_form_is_stable() {
    for (kind, prefix, text) in [
        ("assert", "assert ", "test"),
        ("assert", "if a: assert((", "test:2"),
        ("assert", "x = 1; assert (a) is not \\\n ", "operand"),
        ("assert", "assert (f('''\nassert (x\n''') == ", "operand:1"),
        ("assert", "assert (f(': assert #') == ", "operand:1"),
        ("assert", "assert (  # we assert this (\n a.assert_b() in\n ", "operand:1"),
        ("assert", "cut inside a string'''\nbroken((\nassert a == ", "operand"),
        ("assert", "", "operand"),
        ("self.assertEqual", "self.assertEqual(a,  # (\n ", "argument"),
        ("self.assertEqual", "self.assertEqual(  # a,\n ", "last"),
        ("self.assertEqual", "self.assertEqual(self.assertEqual(a, b), ", "argument"),
        ("self.assertWarnsRegex", "self.assertWarnsRegex(", "two"),
        ("pytest.warns", "pytest.warns(", "keywords"),
        ("assert_*", "assert_equal('assert_b(', ", "argument"),
        ("assert_*", "assert_array_almost_equal(assert_ok(a), ", "argument"),
        ("assert_*", "assert_equal(m.assert_called_with(a, ", "last"),
        ("assert_*", "assert_frame_equal(a, ", "last"),
    ] {
        let slot = Slot::of(kind, prefix).with_lead(None);
        assert_eq!(slot.to_string(), text, "{prefix}");
        assert_eq!(text.parse(), Ok(slot));
        assert_eq!(format!("{text}+(").parse(), Ok(slot.with_moved(" (")));
    }
    for text in ["", "other", "test:", "test:256", "test("] {
        assert!(text.parse::<Slot>().is_err(), "{text}");
    }
}

#[test]
fn a_completion_gives_back_its_target() {
    let slot = Slot::of("self.assertTrue", "");
    assert_eq!(slot.with_moved(" ").target_in(" (a, b))"), "(a, b))");
    assert_eq!(slot.with_moved("( ").target_in("( (a, b))"), "(a, b))");
}
