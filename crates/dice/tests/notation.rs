//! Reading, writing and rolling dice notation.

use buckler_dice::{DieSource, Expr, FaceError, ParseErrorKind as Kind, RealDice, Roll, RollError, Uniform};

fn dice(text: &str) -> Expr {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn roll(text: &str, faces: &[u32]) -> Roll {
    let mut real = RealDice::new(faces);
    let roll = dice(text).roll(&mut real).unwrap_or_else(|error| panic!("{text}: {error}"));
    assert_eq!(real.finish(), Ok(()), "{text}");
    roll
}

#[test]
fn dice_read_as_people_type_them() {
    let cases: &[(&str, &[u32], i64, &str)] = &[
        ("1d20+-5", &[12], 7, "1d20 (12) - 5"),
        ("1d4 − 1", &[1], 0, "1d4 (1) - 1"),
        ("\u{feff}3 D6\u{a0}+ 10\r\n", &[1, 2, 3], 16, "3d6 (1, 2, 3) + 10"),
        ("d%", &[100], 100, "1d100 (100)"),
        ("-d4", &[3], -3, "-1d4 (3)"),
        ("0d6+1", &[], 1, "0d6 + 1"),
        ("4d6kh3", &[1, 5, 3, 6], 14, "4d6kh3 (5, 3, 6; dropped 1)"),
        ("4d6k3", &[1, 5, 3, 6], 14, "4d6kh3 (5, 3, 6; dropped 1)"),
        ("2d20KL", &[17, 4], 4, "2d20kl1 (4; dropped 17)"),
        ("4d6dl1dh1", &[1, 5, 3, 6], 8, "4d6dl1dh1 (5, 3; dropped 1, 6)"),
        ("2d6kh5", &[1, 5], 6, "2d6kh5 (1, 5)"),
        ("1d6ro<3", &[2, 1], 1, "1d6ro<3 (1; rerolled 2)"),
        ("1d6ro<3", &[3], 3, "1d6ro<3 (3)"),
        ("2d6ro<=2", &[1, 2, 6, 5], 11, "2d6ro<=2 (6, 5; rerolled 1, 2)"),
        ("1d6rr>=5", &[5, 6, 4], 4, "1d6rr>=5 (4; rerolled 5, 6)"),
        ("2d6mi3", &[1, 5], 8, "2d6min3 (1→3, 5)"),
        ("2d6max4", &[1, 5], 5, "2d6max4 (1, 5→4)"),
        ("2d6!", &[6, 2, 6, 1], 15, "2d6! (6!, 2, 6!, 1)"),
        ("2d6!kh2", &[6, 2, 3], 9, "2d6!kh2 (6!, 3; dropped 2)"),
        ("(2d6+1)/2", &[3, 3], 3, "(2d6 (3, 3) + 1) / 2"),
        ("2+3×1d4", &[2], 8, "2 + 3 * 1d4 (2)"),
        ("-7/2", &[], -4, "-7 / 2"),
        ("-(7/2)", &[], -3, "-(7 / 2)"),
        ("10-(1d4-1)", &[3], 8, "10 - 1d4 (3) + 1"),
        ("1d8+3[Slashing]+1d6[fire]", &[4, 2], 9, "1d8 (4) + 3 [slashing] + 1d6 (2) [fire]"),
    ];
    for &(text, faces, total, working) in cases {
        let (expr, rolled) = (dice(text), roll(text, faces));
        assert_eq!((rolled.total(), rolled.to_string().as_str()), (total, working), "{text}");
        assert_eq!(expr.total(&mut RealDice::new(faces)), Ok(total), "{text}");
        assert_eq!(dice(&expr.to_string()), expr, "{text}");
    }
}

#[test]
fn broken_notation_is_refused_with_its_cause_and_place() {
    let cases = [
        ("", Kind::Empty, ""),
        ("d", Kind::MissingSides, "d"),
        ("2+1d0", Kind::BadSides, "1d0"),
        ("2d6+", Kind::Unfinished, ""),
        ("2d6+x", Kind::ExpectedTerm('x'), "x"),
        ("2d6 fireball", Kind::ExpectedOperator('f'), "f"),
        ("2d6 rage", Kind::ExpectedOperator('r'), "r"),
        ("1 2", Kind::ExpectedOperator('2'), "2"),
        ("1/0", Kind::DivisionByZero, "/0"),
        ("1d6*1.5", Kind::Fraction, "1.5"),
        ("99999999999999999999d6", Kind::TooManyDice, "99999999999999999999d"),
        ("99999999999999999999", Kind::NumberTooLarge, "99999999999999999999"),
        ("600d6+401d4", Kind::TooManyDice, "401d"),
        ("1d1!", Kind::Endless, "1d1!"),
        ("1d6rr<7", Kind::Endless, "1d6rr<7"),
        ("1d6rr<6!", Kind::Endless, "1d6rr<6!"),
        ("1d6r1", Kind::AmbiguousReroll, "r"),
        ("1d6ro", Kind::MissingFace, "ro"),
        ("1d6!!", Kind::RepeatedRule, "!"),
        ("9d6dl1dl1dl1dl1kh2", Kind::TooManyKeeps, "kh2"),
        ("4d6d1", Kind::AmbiguousDrop, "d"),
        ("2d6e5", Kind::UnknownRule, "e"),
        ("5d10cs>7", Kind::UnknownRule, "cs"),
        ("4d6k>3", Kind::UnknownRule, ">"),
        ("1d6min5max2", Kind::MinAboveMax, "1d6min5max2"),
        ("(1d6", Kind::Unmatched(')'), "("),
        ("1d6)", Kind::Unmatched('('), ")"),
        ("1d6[fire", Kind::Unmatched(']'), "["),
        ("1d6[\u{1b}c]", Kind::BadLabel, "[\u{1b}c]"),
        ("2[fire]*3[cold]", Kind::LabelsMultiplied, "2[fire]*3[cold]"),
    ];
    for (text, kind, place) in cases {
        let error = text.parse::<Expr>().expect_err(text);
        assert_eq!((error.kind, &text[error.span]), (kind, place), "{text}");
    }
}

#[test]
fn the_limits_are_inclusive() {
    let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth)).parse::<Expr>().map_err(|e| e.kind);
    assert_eq!((nested(32), nested(33)), (Ok(Expr::constant(1)), Err(Kind::TooDeep)));
    let sum = |terms| vec!["1"; terms].join("+").parse::<Expr>().map(|expr| expr.average()).map_err(|e| e.kind);
    assert_eq!((sum(2000), sum(2001)), (Ok(2000), Err(Kind::TooManyTerms)));
    assert_eq!(dice("1000d6").dice_count(), 1000);
}

#[test]
fn a_critical_doubles_the_dice_and_not_the_modifiers() {
    for (text, critical, extra) in [
        ("1d8+3[slashing]+1d6[fire]", "2d8+3[slashing]+2d6[fire]", "1d8[slashing]+1d6[fire]"),
        ("4d6kh3", "4d6kh3+4d6kh3", "4d6kh3"),
        ("2*(1d6+1)", "2*(2d6+1)", "2*1d6"),
        ("5", "5", "0"),
        ("1000d6+1", "crit(1000d6+1)", "1000d6"),
    ] {
        assert_eq!(dice(text).critical().to_string(), critical);
        assert_eq!(dice(text).critical(), dice(critical));
        assert_eq!(dice(text).dice_only(), dice(extra));
    }
    assert_eq!(dice("1000d6+1").critical().average(), 7001);
}

#[test]
fn a_damage_type_covers_the_untyped_terms_before_it() {
    type Parts<'a> = &'a [(Option<&'a str>, i64)];
    let cases: &[(&str, Parts)] = &[
        ("5[fire]+5[cold]-15[FIRE]", &[(Some("fire"), -10), (Some("cold"), 5)]),
        ("1+2[fire]+4", &[(Some("fire"), 3), (None, 4)]),
        ("1[untyped]+2[fire]", &[(None, 1), (Some("fire"), 2)]),
        ("(7[fire]+1)/2", &[(Some("fire"), 4)]),
        ("2*(3[fire])", &[(Some("fire"), 6)]),
        ("(1[fire]+2)[cold]", &[(Some("fire"), 1), (Some("cold"), 2)]),
        ("1-2*(3[fire]+4[cold])", &[(Some("fire"), -5), (Some("cold"), -8)]),
    ];
    for &(text, parts) in cases {
        assert_eq!(roll(text, &[]).parts(), parts, "{text}");
        let expr = dice(text);
        assert_eq!(expr.parts().iter().map(|(name, part)| (*name, part.average())).collect::<Vec<_>>(), parts);
        assert_eq!(dice(&expr.to_string()), expr, "{text}");
    }
    assert_eq!(roll("(1d6[fire]+1d6[cold])/2", &[3, 5]).parts(), [(Some("fire"), 2), (Some("cold"), 2)]);
}

#[test]
fn joined_expressions_keep_their_types() {
    let joined = Expr::dice(1, 8).plus(&dice("1d6[fire]")).minus(&Expr::constant(-2));
    assert_eq!(joined.to_string(), "1d8[untyped]+1d6[fire]+2");
    assert_eq!(joined.labelled(" Cold ").to_string(), "1d8[cold]+1d6[fire]+2[cold]");
    assert_eq!(Expr::dice(1, 8).plus(&Expr::constant(0)).to_string(), "1d8");
}

#[test]
fn averages_and_bounds_are_those_of_a_stat_block() {
    for (text, average, bounds) in [
        ("1d12+3", 9, (4, Some(15))),
        ("1d4-5", -3, (-4, Some(-1))),
        ("1d8+1d6", 8, (2, Some(14))),
        ("4d6kh3", 12, (3, Some(18))),
        ("1d6!", 4, (1, None)),
        ("2d6!kh1*2-1d4", 6, (-2, Some(11))),
        ("1d6!/2-9", -8, (-9, None)),
    ] {
        assert_eq!((dice(text).average(), dice(text).bounds()), (average, bounds), "{text}");
    }
}

#[test]
fn faces_that_do_not_fit_are_named() {
    let total = |faces| dice("2d6").total(&mut RealDice::new(faces));
    assert_eq!(total(&[7, 1]), Err(RollError::Source(FaceError::NoSuchFace { face: 7, sides: 6 })));
    assert_eq!(total(&[1]), Err(RollError::Source(FaceError::TooFew { given: 1, sides: 6 })));
    assert_eq!(RealDice::new(&[1]).finish(), Err(FaceError::TooMany { given: 1, needed: 0 }));
}

#[test]
fn every_roll_ends() {
    let top_faces = |text| dice(text).total(&mut Uniform::new(|| u64::MAX));
    assert_eq!(top_faces("1d6!"), Err(RollError::Budget));
    assert_eq!(top_faces("1/(1d6-6)"), Err(RollError::DivisionByZero));
    assert_eq!(top_faces("1d6*9223372036854775807"), Err(RollError::Overflow));
}

#[test]
fn words_map_to_the_same_faces_in_every_version() {
    // Zero is one of the words that would favour a face of a d6, so it is skipped.
    let mut words = [0, 1, 1 << 63 | 1, u64::MAX].into_iter();
    let mut source = Uniform::new(|| words.next().unwrap());
    assert_eq!([6, 6, 20].map(|sides| source.face(sides).unwrap()), [1, 4, 20]);
}

#[test]
fn serde_reads_strings_and_whole_numbers() {
    let read: Vec<Expr> = serde_json::from_str(r#"["D6 + 1", 7, -2]"#).unwrap();
    assert_eq!(serde_json::to_string(&read).unwrap(), r#"["1d6+1","7","-2"]"#);
    assert!(serde_json::from_str::<Expr>(r#""1001d6""#).unwrap_err().to_string().contains("1,000"));
}

#[test]
fn a_sum_past_the_limits_can_still_be_stored_and_read() {
    let (most, longest) = (dice("1000d6[fire]"), dice(&vec!["1"; 2000].join("+")));
    for expr in [most.plus(&dice("d4")), most.critical().plus(&dice("2")), longest.plus(&longest)] {
        assert_eq!(serde_json::from_str::<Expr>(&serde_json::to_string(&expr).unwrap()).unwrap(), expr);
    }
    assert!(serde_json::from_str::<Expr>(r#"{"derived": "2000d6kh1"}"#).is_err());
}

#[test]
fn a_common_damage_type_needs_no_brackets() {
    for (typed, meant) in
        [("1d8+3 Slashing + 2d6 radiant", "1d8+3[slashing]+2d6[radiant]"), ("8 fire damage", "8[fire]")]
    {
        assert_eq!(typed.parse::<buckler_dice::Expr>().unwrap().to_string(), meant);
    }
}

#[test]
fn avraes_explosions_and_drops_are_read() {
    for (theirs, ours) in [("2d6e6", "2d6!"), ("4d6pl1", "4d6dl1"), ("4d6ph1 poison", "4d6dh1[poison]")] {
        assert_eq!(theirs.parse::<Expr>().unwrap().to_string(), ours);
    }
}
