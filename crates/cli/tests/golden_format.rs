//! The `.out` format: parsing, matching and updating, by example and on seeded random input.

use fastrand::Rng;
use jsrun_cli::golden::{Exit, Expectation, Outcome};

fn exited(stdout: &str) -> Outcome {
    Outcome { stdout: stdout.to_owned(), exit: Exit::Code(0) }
}

fn endless(stdout: &str) -> Outcome {
    Outcome { stdout: stdout.to_owned(), exit: Exit::Never }
}

fn allows(file: &str, outcome: &Outcome) -> bool {
    Expectation::parse(file).unwrap().allows(outcome)
}

fn updated(file: &str, outcome: &Outcome) -> String {
    Expectation::parse(file).unwrap().updated(&[outcome]).to_string()
}

#[test]
fn a_wildcard_stays_within_its_line() {
    assert!(allows("a[..]c[..]c\nexit: 0\n", &exited("abcc\n")));
    assert!(!allows("a[..]c\nexit: 0\n", &exited("a\nc\n")));
    assert!(!allows("ab[..]bc\nexit: 0\n", &exited("abc\n")));
}

#[test]
fn the_exit_and_the_last_line_break_count() {
    assert!(!allows("a\nexit: 1\n", &exited("a\n")));
    assert!(!allows("a\nexit: 0\n", &exited("a")));
    assert!(allows("aexit: 0", &exited("a")));
    assert!(allows("exit: 3\nexit: 0\n\n", &exited("exit: 3\n")));
}

#[test]
fn endless_output_need_only_start_as_shown() {
    assert!(allows("a\nexit: never\n", &endless("a\na\na")));
    assert!(!allows("a\nexit: never\n", &endless("ab\n")));
    assert!(!allows("a\nexit: never\n", &exited("a\n")));
}

#[test]
fn files_saved_on_windows_match_and_keep_their_line_breaks() {
    let file = "\u{feff}a\r\nexit: 1\r\n--- or ---\r\nb\r\nexit: 0\r\n";
    assert!(allows(file, &exited("b\n")));
    assert_eq!(updated(file, &exited("c\n")), "c\r\nexit: 0\r\n");
}

#[test]
fn a_malformed_file_is_refused_with_its_line() {
    let error = Expectation::parse("a\nexit: 0\n--- or ---\nb\nexit: soon\n").unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"line 5: expected a last line `exit: N` or `exit: never`, found "exit: soon""#
    );
}

#[test]
fn an_update_keeps_wildcards_that_match_even_when_their_lines_move() {
    let file = "[..]\ntook [..] ms\nsize [..]\nend\nexit: 0\n";
    assert_eq!(
        updated(file, &exited("id 7\nend\nnew\ntook 5 ms\n")),
        "[..]\nend\nnew\ntook [..] ms\nexit: 0\n"
    );
}

#[test]
fn an_update_keeps_alternatives_while_one_matches() {
    let file = "a\nb [..]\nexit: 0\n--- or ---\nc [..]\na\nexit: 0\n";
    assert_eq!(updated(file, &exited("c 1\na\n")), file);
    assert_eq!(updated(file, &exited("c 1\na\nd\n")), "c [..]\na\nd\nexit: 0\n");
}

#[test]
fn an_update_keeps_only_the_start_of_endless_output() {
    let expected = "tick\n".repeat(10) + "exit: never\n";
    assert_eq!(updated("exit: 0\n", &endless(&"tick\n".repeat(100_000))), expected);
}

fn random_text(rng: &mut Rng) -> String {
    const PIECES: [&str; 18] = [
        "a",
        "b",
        "é",
        "外",
        " ",
        "\n",
        "\n",
        "\r",
        "\r\n",
        "[..]",
        "[.",
        ".]",
        "\u{feff}",
        "exit: ",
        "exit: 0\n",
        "exit: never\n",
        "--- or ---",
        "--- or ---\n",
    ];
    (0..rng.usize(..12)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

fn random_outcome(rng: &mut Rng) -> Outcome {
    let exit = [Exit::Never, Exit::Code(0), Exit::Code(-9)][rng.usize(..3)];
    Outcome { stdout: random_text(rng), exit }
}

#[test]
fn whatever_an_update_writes_reads_back_and_matches() {
    let mut rng = Rng::with_seed(1);
    let mut parsed = 0;
    for _ in 0..20_000 {
        let file = random_text(&mut rng) + ["", "exit: 0\n", "exit: never\r\n"][rng.usize(..3)];
        let Ok(old) = Expectation::parse(&file) else { continue };
        parsed += 1;
        let outcomes = [&random_outcome(&mut rng), &random_outcome(&mut rng)];
        let written = old.updated(&outcomes).to_string();
        let context = format!("{file:?} updated with {outcomes:?} gave {written:?}");
        let new = Expectation::parse(&written).expect(&context);
        assert!(outcomes.iter().all(|outcome| new.allows(outcome)), "{context}");
        assert_eq!(new.updated(&outcomes).to_string(), written, "{context}");
    }
    assert!(parsed > 5000, "only {parsed} files were well formed");
}

#[test]
fn wildcards_agree_with_trying_every_split() {
    fn naive(pattern: &str, text: &str) -> bool {
        let Some((literal, rest)) = pattern.split_once("[..]") else { return pattern == text };
        text.strip_prefix(literal).is_some_and(|text| {
            (0..=text.find('\n').unwrap_or(text.len())).any(|skip| naive(rest, &text[skip..]))
        })
    }
    let mut rng = Rng::with_seed(2);
    let mut random = |pieces: &[&str]| -> String {
        (0..rng.usize(..7)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
    };
    for _ in 0..50_000 {
        let (pattern, text) = (random(&["a", "b", "\n", "[..]"]), random(&["a", "a", "b", "\n"]));
        let matched = exited(&pattern).allows(&exited(&text));
        assert_eq!(matched, naive(&pattern, &text), "{pattern:?} on {text:?}");
    }
}
