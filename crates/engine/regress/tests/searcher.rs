//! The patched matcher, by itself and against the stock one.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use jsrun_regress::{Halt, Regex, Searcher, Start, Subject};

fn compile(pattern: &str, flags: &str) -> Searcher {
    Regex::with_flags(pattern, flags).unwrap().into()
}

fn find(
    searcher: &Searcher,
    subject: Subject<'_>,
    start: Start,
) -> Option<Vec<Option<Range<usize>>>> {
    let found = searcher.find(subject, start, &AtomicBool::new(false), &mut 0).unwrap();
    found.map(|found| found.groups().collect())
}

#[test]
fn a_runaway_match_stops() {
    let text = [b'a'; 99];
    for pattern in
        ["(a+)+b", "(?!(a+)+b)", "(?=(a|a)*b)", "a*?a*?a*?a*?a*?a*?a*?a*?a*?b", "$(?<!b(a+)+)"]
    {
        let (searcher, flag) = (compile(pattern, ""), AtomicBool::new(false));
        let result = std::thread::scope(|scope| {
            scope.spawn(|| flag.store(true, Ordering::Relaxed));
            searcher.find(Subject::Latin1(&text), Start::From(0), &flag, &mut 0)
        });
        assert_eq!(result.unwrap_err(), Halt::Interrupted, "{pattern}");
    }
}

#[test]
fn a_loop_that_never_backtracks_stops() {
    let result =
        compile("(){9999}", "").find(Subject::Latin1(b""), Start::At(0), &true.into(), &mut 0);
    assert_eq!(result.unwrap_err(), Halt::Interrupted);
}

#[test]
fn the_backtracking_stack_is_bounded() {
    let searcher = compile("(?!(){9999999999})", "");
    let result = searcher.find(Subject::Latin1(b""), Start::At(0), &false.into(), &mut 0);
    assert_eq!(result.unwrap_err(), Halt::TooDeep);
}

/// Reading on to the end each time would take a million million steps.
#[test]
fn a_lazy_loop_reads_no_further_than_it_must() {
    let (searcher, text) = (compile("<[^]*?>", ""), b"<b>".repeat(1_000_000));
    for start in (0..text.len()).step_by(3) {
        let found = find(&searcher, Subject::Latin1(&text), Start::From(start));
        assert_eq!(found, Some(vec![Some(start..start + 3)]));
    }
}

#[test]
fn a_match_may_start_inside_a_surrogate_pair() {
    let text: Vec<_> = "😀abc".encode_utf16().collect();
    assert_eq!(find(&compile(".*x", "u"), Subject::Utf16(&text), Start::At(1)), None);
}

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    fn pick(&mut self, words: &'static str) -> &'static str {
        let words: Vec<_> = words.split(' ').collect();
        words[self.below(words.len())]
    }

    fn pattern(&mut self, depth: u32) -> String {
        let term = |_| {
            let atom = match self.below(if depth == 0 { 5 } else { 8 }) {
                0 => return self.pick(r"^ $ \b \B | | \1 []").to_owned(),
                1..5 => self.pick(r"a b A é ÿ µ k 😀 . \w \W \s [^a] [a-é] [ab]").to_owned(),
                5 => {
                    return self.pick("(?= (?! (?<= (?<!").to_owned()
                        + &self.pattern(depth - 1)
                        + ")";
                }
                // The stock matcher can hang on a loop inside another.
                _ if depth > 1 => return format!("({})", self.pattern(depth - 1)),
                _ => self.pick("( (?:").to_owned() + &self.pattern(depth - 1) + ")",
            };
            atom + self.pick("    * + ? *? +? ?? {2} {0} {1,2}? {0,2}")
        };
        (0..=depth).map(term).collect()
    }
}

#[test]
fn results_are_those_of_stock_regress() {
    let random = &mut Random(1);
    for _ in 0..20_000 {
        let depth = random.below(3) as u32;
        let (pattern, flags) = (random.pattern(depth), random.pick(" i m s u iu v"));
        // The stock crate does not take `v` to imply `u`.
        let stock_flags = flags.replace('v', "uv");
        let Ok(stock) = regress::Regex::with_flags(&pattern, &*stock_flags) else { continue };
        let searcher = compile(&pattern, flags);
        // Under `i` alone, the stock crate wrongly lets a class match the Kelvin sign.
        let wide = if flags == "i" { "a b Ÿ μ 😀 \n" } else { "a b Ÿ μ \u{212a} 😀 \n" };
        for letters in ["a a b A é É ÿ \n", wide] {
            let text: String = (0..random.below(7)).map(|_| random.pick(letters)).collect();
            let units: Vec<_> = text.encode_utf16().collect();
            let start = text.chars().take(random.below(3)).map(char::len_utf16).sum();
            let found = match flags.contains(['u', 'v']) {
                true => stock.find_from_utf16(&units, start).next(),
                false => stock.find_from_ucs2(&units, start).next(),
            };
            let from = found.as_ref().map(|found| found.groups().collect::<Vec<_>>());
            let at = from.clone().filter(|_| found.unwrap().start() == start);
            let bytes: Option<Vec<u8>> = units.iter().map(|&unit| unit.try_into().ok()).collect();
            for subject in
                bytes.as_deref().map(Subject::Latin1).into_iter().chain([Subject::Utf16(&units)])
            {
                let case = format!("/{pattern}/{flags} on {text:?} from {start}");
                assert_eq!(find(&searcher, subject, Start::From(start)), from, "{case}");
                assert_eq!(find(&searcher, subject, Start::At(start)), at, "{case}");
            }
        }
    }
}

#[test]
fn a_list_of_words_compiles() {
    let words: Vec<_> = (0..200_000).map(|number| format!("w{number}")).collect();
    let searcher = compile(&format!("({});", words.join("|")), "");
    let found = find(&searcher, Subject::Latin1(b"a w123456;"), Start::From(0));
    assert_eq!(found, Some(vec![Some(2..10), Some(2..9)]));
}

#[test]
fn properties_of_strings_match_as_in_the_stock_matcher() {
    let text: Vec<u16> = "\0a⌚#️⃣9️⃣🇦🇨🇿🇼☝🏻🫸🏿👨‍👩‍👧🫸🏾©️".encode_utf16().collect();
    for property in ["Basic_Emoji", "Emoji_Keycap_Sequence", "RGI_Emoji_Flag_Sequence", "RGI_Emoji"]
    {
        let pattern = format!(r"\p{{{property}}}+");
        let stock = regress::Regex::with_flags(&pattern, "v").unwrap();
        let expected = stock.find_from_utf16(&text, 0).next().unwrap().range();
        let found = find(&compile(&pattern, "v"), Subject::Utf16(&text), Start::From(0));
        assert_eq!(found, Some(vec![Some(expected)]), "{property}");
    }
}
