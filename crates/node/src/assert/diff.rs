//! The greedy difference algorithm of Myers (1986). Equally short scripts abound, and this form of
//! it picks the one that Node prints.

/// Past this many edits, the rest is reported as replaced: memory grows with their square.
const MAX_EDITS: usize = 4000;

/// One step from the actual items to the expected ones, numbered as in `util.diff`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    OnlyExpected = -1,
    Both = 0,
    OnlyActual = 1,
}

pub(super) fn shortest<T: PartialEq>(actual: &[T], expected: &[T]) -> Vec<Step> {
    // `fronts[edits][skipped]` is how far into `actual` a path gets with that many edits, of which
    // `skipped` pass over an actual item and the others over an expected one.
    let mut fronts: Vec<Vec<usize>> = Vec::new();
    let in_expected = |at: usize, edits: usize, skipped: usize| at + edits - 2 * skipped;
    for edits in 0..=MAX_EDITS {
        let mut front = Vec::with_capacity(edits + 1);
        for skipped in 0..=edits {
            let start = fronts.last().map_or(0, |previous| best_edit(previous, skipped).1);
            let ours = actual.iter().skip(start);
            let theirs = expected.iter().skip(in_expected(start, edits, skipped));
            let end = start + ours.zip(theirs).take_while(|(ours, theirs)| ours == theirs).count();
            if end >= actual.len() && in_expected(end, edits, skipped) >= expected.len() {
                return retrace(&fronts, skipped, end);
            }
            front.push(end);
        }
        fronts.push(front);
    }
    let same = fronts[0][0];
    let runs = [
        (Step::Both, same),
        (Step::OnlyActual, actual.len() - same),
        (Step::OnlyExpected, expected.len() - same),
    ];
    runs.into_iter().flat_map(|(step, count)| std::iter::repeat_n(step, count)).collect()
}

/// The edit that leads furthest from the previous front, and where in `actual` it ends.
fn best_edit(previous: &[usize], skipped: usize) -> (Step, usize) {
    let over_actual = skipped.checked_sub(1).map(|fewer| previous[fewer] + 1);
    match previous.get(skipped) {
        Some(&at) if over_actual.is_none_or(|other| other <= at) => (Step::OnlyExpected, at),
        _ => (Step::OnlyActual, over_actual.unwrap_or_default()),
    }
}

fn retrace(fronts: &[Vec<usize>], mut skipped: usize, mut end: usize) -> Vec<Step> {
    let mut steps = Vec::new();
    for previous in fronts.iter().rev() {
        let (edit, start) = best_edit(previous, skipped);
        steps.extend(std::iter::repeat_n(Step::Both, end - start).chain([edit]));
        skipped -= usize::from(edit == Step::OnlyActual);
        end = previous[skipped];
    }
    steps.extend(std::iter::repeat_n(Step::Both, end));
    steps.reverse();
    steps
}
