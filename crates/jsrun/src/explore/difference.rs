//! What went otherwise in a run than in the plain one, and led to its outcome.

use std::time::Duration;

use jsrun_sim::{Fact, Trail};
use rustc_hash::FxHashMap;

use super::run::Run;

pub(super) enum Difference {
    /// The first of these turns ran before the second, and in the plain run it is the other way.
    Swapped([usize; 2]),
    /// This turn ran ahead of this turn of the plain run, in which it never does.
    Added(usize, Option<usize>),
    /// This turn of the plain run never ran.
    Missing(usize),
    /// The reading of the clock at one step came so long after that at another, not as usual.
    Reading { step: usize, since: Option<usize>, gap: Duration, usual: Duration },
}

struct Reading {
    step: usize,
    turn: usize,
    /// The turn's key, and how many readings it had made.
    key: (u64, usize),
    gap: Duration,
}

pub(super) fn find(run: &Run, plain: &Run) -> Option<Difference> {
    let (ours, theirs) = (positions(&run.trail), positions(&plain.trail));
    let in_plain = |turn: usize| theirs.get(&run.trail.turns[turn].key);
    let bears = bearing_on(first_to_differ(run, plain), &run.trail);
    let swapped = |is_certain| {
        let conflicts = run.trail.conflicts.iter().filter(|it| it.is_certain == is_certain);
        let mut pairs = conflicts.map(|conflict| conflict.turns).filter(|pair| bears[pair[0]]);
        let is_swapped = |&[a, b]: &[usize; 2]| in_plain(b).is_some() && in_plain(b) < in_plain(a);
        pairs.find(is_swapped).map(Difference::Swapped)
    };
    let added = (0..bears.len()).find(|&turn| {
        bears[turn] && in_plain(turn).is_none() && run.trail.turns[turn].work.is_some()
    });
    let unrun = |before: usize| {
        let mut turns = plain.trail.turns.iter();
        turns.position(|it| it.work.is_some() && ours.get(&it.key).is_none_or(|&at| at > before))
    };
    // A reading can explain work that the plain run lacks only if it came before that was made.
    let made_in = added.and_then(|turn| run.trail.turns[turn].parents.last().copied());
    let reading =
        || late_reading(run, plain, |turn| bears[turn] && made_in.is_none_or(|it| turn <= it));
    let added = || added.map(|turn| Difference::Added(turn, unrun(turn)));
    let missing = || unrun(usize::MAX).map(Difference::Missing);
    swapped(true).or_else(reading).or_else(added).or_else(|| swapped(false)).or_else(missing)
}

fn positions(trail: &Trail) -> FxHashMap<u64, usize> {
    trail.turns.iter().enumerate().map(|(index, turn)| (turn.key, index)).collect()
}

/// The turn that printed the first thing that the plain run does not, or else the last.
fn first_to_differ(run: &Run, plain: &Run) -> usize {
    let streams =
        [(&run.found.stdout, &plain.found.stdout), (&run.found.stderr, &plain.found.stderr)];
    let turns = streams.iter().zip(&run.notes.printed).filter_map(|((ours, theirs), writes)| {
        let shared = ours.bytes().zip(theirs.bytes()).take_while(|(a, b)| a == b).count();
        writes.iter().find(|&&(_, length)| length > shared).map(|write| write.0)
    });
    turns.min().unwrap_or(run.trail.turns.len().saturating_sub(1))
}

/// Which turns could have had a part in what `last` did.
fn bearing_on(last: usize, trail: &Trail) -> Vec<bool> {
    let turns = trail.turns.iter().enumerate();
    let parents = turns.flat_map(|(index, turn)| turn.parents.iter().map(move |&it| [it, index]));
    let mut links: Vec<_> = parents.chain(trail.conflicts.iter().map(|it| it.turns)).collect();
    links.sort_unstable_by_key(|link| link[1]);
    let mut bears: Vec<_> = (0..trail.turns.len()).map(|turn| turn == last).collect();
    links.into_iter().rev().for_each(|[earlier, later]| bears[earlier] |= bears[later]);
    bears
}

/// The last reading that is not as far from the one before as in the plain run.
fn late_reading(run: &Run, plain: &Run, counts: impl Fn(usize) -> bool) -> Option<Difference> {
    let usual: FxHashMap<_, _> = readings(&plain.trail).iter().map(|it| (it.key, it.gap)).collect();
    let readings = readings(&run.trail);
    readings.iter().enumerate().rev().find_map(|(index, &Reading { step, turn, key, gap })| {
        let usual = *usual.get(&key).filter(|&&usual| usual != gap && counts(turn))?;
        let since = index.checked_sub(1).map(|earlier| readings[earlier].step);
        Some(Difference::Reading { step, since, gap, usual })
    })
}

fn readings(trail: &Trail) -> Vec<Reading> {
    let (mut readings, mut last) = (Vec::<Reading>::new(), Duration::ZERO);
    for (step, &jsrun_sim::Step { turn, fact }) in trail.steps.iter().enumerate() {
        let Fact::Read(time) = fact else { continue };
        let earlier = readings.last().filter(|it| it.turn == turn).map_or(0, |it| it.key.1 + 1);
        let gap = time.since_zero() - std::mem::replace(&mut last, time.since_zero());
        readings.push(Reading { step, turn, key: (trail.turns[turn].key, earlier), gap });
    }
    readings
}
