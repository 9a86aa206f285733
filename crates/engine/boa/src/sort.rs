//! A stable sort for comparators that scripts write.
//!
//! The standard library's may panic if the order is inconsistent, as it is in the common shuffle
//! `sort(() => Math.random() - 0.5)`. On short arrays this one makes the same comparisons as V8, so
//! that even a wrong comparator gives the same result.

use std::mem;

use crate::{JsResult, JsValue};

/// Longer slices are searched for a run that is already in order.
const TINY: usize = 7;

/// Longer slices are split and merged.
const SHORT: usize = 63;

/// Whether the first value belongs strictly before the second.
type Precedes<'a> = dyn FnMut(&JsValue, &JsValue) -> JsResult<bool> + 'a;

pub(crate) fn sort(items: &mut [JsValue], precedes: &mut Precedes<'_>) -> JsResult<()> {
    if items.len() <= SHORT {
        return insertion_sort(items, precedes);
    }
    let middle = items.len() / 2;
    sort(&mut items[..middle], precedes)?;
    sort(&mut items[middle..], precedes)?;
    if precedes(&items[middle], &items[middle - 1])? {
        merge(items, middle, precedes)?;
    }
    Ok(())
}

fn insertion_sort(items: &mut [JsValue], precedes: &mut Precedes<'_>) -> JsResult<()> {
    let sorted = if items.len() <= TINY { 1 } else { leading_run(items, precedes)? };
    for next in sorted..items.len() {
        let (mut low, mut high) = (0, next);
        while low < high {
            let middle = low.midpoint(high);
            if precedes(&items[next], &items[middle])? {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        items[low..=next].rotate_right(1);
    }
    Ok(())
}

/// Puts the run that `items` start with in order, and gives its length.
fn leading_run(items: &mut [JsValue], precedes: &mut Precedes<'_>) -> JsResult<usize> {
    let descending = precedes(&items[1], &items[0])?;
    let mut run = 2;
    while run < items.len() && precedes(&items[run], &items[run - 1])? == descending {
        run += 1;
    }
    if descending {
        items[..run].reverse();
    }
    Ok(run)
}

fn merge(items: &mut [JsValue], middle: usize, precedes: &mut Precedes<'_>) -> JsResult<()> {
    let left: Vec<_> = items[..middle].iter_mut().map(mem::take).collect();
    let (mut merged, mut right) = (0, middle);
    for value in left {
        while right < items.len() && precedes(&items[right], &value)? {
            items.swap(merged, right);
            (merged, right) = (merged + 1, right + 1);
        }
        items[merged] = value;
        merged += 1;
    }
    Ok(())
}
