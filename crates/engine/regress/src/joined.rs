//! Lists of strings as one array, which has no pointers for the loader to patch at every start.

/// Strings of code points, with a zero between each and the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Joined(pub &'static [u32]);

impl Joined {
    pub fn iter(self) -> impl Iterator<Item = &'static [u32]> {
        self.0.split(|&point| point == 0)
    }
}

/// Joins a static list at compile time, so that the list itself is never linked.
macro_rules! joined {
    ($strings:ident) => {{
        static POINTS: [u32; $crate::joined::length($strings)] = $crate::joined::join($strings);
        $crate::joined::Joined(&POINTS)
    }};
}
pub(crate) use joined;

pub(crate) const fn length(mut strings: &[&[u32]]) -> usize {
    let mut length = strings.len() - 1;
    while let [string, rest @ ..] = strings {
        (length, strings) = (length + string.len(), rest);
    }
    length
}

pub(crate) const fn join<const LENGTH: usize>(mut strings: &[&[u32]]) -> [u32; LENGTH] {
    let (mut points, mut start) = ([0; LENGTH], 0);
    while let [string, rest @ ..] = strings {
        points.split_at_mut(start).1.split_at_mut(string.len()).0.copy_from_slice(string);
        (start, strings) = (start + string.len() + 1, rest);
    }
    points
}
