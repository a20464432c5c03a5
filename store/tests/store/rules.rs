use breakeven_store::Rule;

use crate::support::HOTELS_RULE;

#[test]
fn errors_point_at_the_place() {
    for (rule, message) in [
        ("", "expected `search`, but the rule ends at line 1, column 1"),
        ("search A register a", "expected a variable for `A`, found `register` at line 1, column 10"),
        ("search A a, B a register a", "the variable `a` is declared twice at line 1, column 15"),
        (
            "search dcat:Dataset d register d",
            "rules have no prefixes: write the local name or <the full IRI> at line 1, column 8",
        ),
        (
            "search A a register a\n where a.größe ~ 3",
            "expected =, !=, <, <=, >, >= or `contains`, found `~` at line 2, column 16",
        ),
        ("search A a register a where a.x = 'b", "this quote is never closed at line 1, column 35"),
        ("search A a register a where (a.x = 1", "expected `)`, but the rule ends at line 1, column 37"),
        (
            "search A a register a where a.x = 1 a.y = 2",
            "expected `and`, `or` or the end, found `a.y` at line 1, column 37",
        ),
        (
            "search A a register a where 1 = 1",
            "expected a path, such as `p.name`, on the left of this comparison at line 1, column 29",
        ),
        (
            "search A a register a where a.x = Hotels",
            "`Hotels` is not a variable (the rule declares `a`, and a text goes in quotes) at line 1, column 35",
        ),
    ] {
        assert_eq!(Rule::parse(rule).unwrap_err().message, message);
    }
}

#[test]
fn spellings_of_one_rule_are_equal() {
    let respelled = "Search Partition x Register x Where \"Hotels\" == x.theme.themeName AND 1e3 < x.cardinality;";
    assert_eq!(Rule::parse(respelled).unwrap(), Rule::parse(HOTELS_RULE).unwrap());
}

#[test]
fn oversized_rules_are_refused() {
    for (condition, cause) in [
        ("(".repeat(50_000), "nest"),
        (vec!["(a.x = 1 or a.y = 2)"; 40].join(" and "), "alternatives"),
        (format!("a{} = 1", ".x".repeat(9)), "at most 8 properties"),
    ] {
        let error = Rule::parse(&format!("search A a register a where {condition}")).unwrap_err();
        assert!(error.message.contains(cause), "{error}");
    }
}

#[test]
fn no_damaged_rule_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    let pieces =
        ["'", "\"", "<", ">", "(", ")", ".", "#", "://", " or ", ",", "é", "語", "\u{feff}", "\n", "1e999", "-", ":"];
    let mut accepted = 0;
    for _ in 0..20_000 {
        let mut rule = HOTELS_RULE.to_owned();
        for _ in 0..random.usize(1..4) {
            let start = rule.floor_char_boundary(random.usize(..=rule.len()));
            let end = rule.floor_char_boundary(start + random.usize(..4));
            rule.replace_range(start..end, pieces[random.usize(..pieces.len())]);
        }
        match Rule::parse(&rule) {
            Ok(_) => accepted += 1,
            Err(error) => assert!(error.position.is_some(), "{rule}"),
        }
    }
    assert!(accepted > 100);
}
