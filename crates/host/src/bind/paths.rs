//! Paths as text, in the POSIX and the Windows style. Nothing here looks at a disk.

use std::path::{Path, PathBuf};

/// `path.join(first, second)`.
pub fn joined(first: &Path, second: &Path) -> PathBuf {
    Style::Posix.join(&[first, second].map(|part| part.to_string_lossy().into_owned())).into()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Posix,
    Windows,
}

/// A path split where its root ends.
struct Rooted<'a> {
    /// A drive or a network share, normalized. POSIX paths have none.
    device: String,
    absolute: bool,
    /// The root as it was written, with one separator after it.
    root: &'a str,
    rest: &'a str,
}

/// The fields of `path.parse`.
pub struct Parts<'a> {
    pub root: &'a str,
    pub dir: &'a str,
    pub base: &'a str,
    pub ext: &'a str,
    pub name: &'a str,
}

impl Style {
    pub fn separator(self) -> &'static str {
        match self {
            Self::Posix => "/",
            Self::Windows => "\\",
        }
    }

    fn separates(self) -> impl Fn(char) -> bool + Copy {
        move |c| c == '/' || c == '\\' && self == Self::Windows
    }

    fn split_root(self, path: &str) -> Rooted<'_> {
        self.split_root_as(self.split_share(path), path)
    }

    /// The same, except that `\\.` and `\\?` are roots in themselves, with a device's name after them.
    fn split_device(self, path: &str) -> Rooted<'_> {
        let share = self.split_share(path).map(|(share, rest)| match share.as_bytes() {
            [_, _, b'.' | b'?', b'\\', ..] => (share[..3].to_owned(), &path[3..]),
            _ => (share, rest),
        });
        self.split_root_as(share, path)
    }

    fn split_root_as<'a>(self, share: Option<(String, &'a str)>, path: &'a str) -> Rooted<'a> {
        let is_share = share.is_some();
        let (device, rest) = share.unwrap_or_else(|| {
            let rest = self.strip_drive(path);
            (path[..path.len() - rest.len()].to_owned(), rest)
        });
        let absolute = is_share || rest.starts_with(self.separates());
        let rest = rest.strip_prefix(self.separates()).unwrap_or(rest);
        Rooted { device, absolute, root: &path[..path.len() - rest.len()], rest }
    }

    /// Splits `\\server\share` off a Windows path.
    fn split_share(self, path: &str) -> Option<(String, &str)> {
        let separates = self.separates();
        let path = path.strip_prefix(separates)?.strip_prefix(separates)?;
        let (server, rest) = path.split_once(separates).filter(|_| self == Self::Windows)?;
        let rest = rest.trim_start_matches(separates);
        let (share, rest) = rest.split_at(rest.find(separates).unwrap_or(rest.len()));
        (!server.is_empty() && !share.is_empty()).then(|| (format!(r"\\{server}\{share}"), rest))
    }

    fn strip_drive(self, path: &str) -> &str {
        match path.as_bytes() {
            [letter, b':', ..] if self == Self::Windows && letter.is_ascii_alphabetic() => {
                &path[2..]
            }
            _ => path,
        }
    }

    /// Spells a path with `.`, `..` and repeated separators worked out, and none at its end.
    fn spell(self, device: &str, absolute: bool, rest: &str) -> String {
        let mut steps = Vec::new();
        for step in rest.split(self.separates()) {
            match step {
                "" | "." => {}
                ".." if steps.last().is_some_and(|last| *last != "..") => drop(steps.pop()),
                ".." if absolute => {}
                _ => steps.push(step),
            }
        }
        let root = if absolute { self.separator() } else { "" };
        let empty = if steps.is_empty() && !absolute { "." } else { "" };
        [device, root, empty, &steps.join(self.separator())].concat()
    }

    pub fn is_absolute(self, path: &str) -> bool {
        self.split_root(path).absolute
    }

    pub fn normalize(self, path: &str) -> String {
        let Rooted { device, absolute, rest, .. } = self.split_device(path);
        let mut normal = self.spell(&device, absolute, rest);
        if path.ends_with(self.separates()) && !normal.ends_with(self.separates()) {
            normal.push_str(self.separator());
        }
        // Working out `..` must not leave a step at the front that Windows reads as a drive.
        let has_colon = rest.split(self.separates()).any(|step| step.ends_with(':'));
        let is_bare = self == Self::Windows && device.is_empty() && !absolute;
        if is_bare && (has_colon || self.strip_drive(&normal).len() < normal.len()) {
            normal.insert_str(0, ".\\");
        }
        normal
    }

    pub fn join(self, parts: &[String]) -> String {
        let parts: Vec<_> = parts.iter().map(String::as_str).filter(|p| !p.is_empty()).collect();
        let joined = parts.join(self.separator());
        let leading = |part: &str| part.len() - part.trim_start_matches(self.separates()).len();
        // Only a first part that begins like a share may make the whole one.
        let names_share = parts.first().is_some_and(|first| leading(first) == 2 && first.len() > 2);
        self.normalize(&joined[if names_share { 0 } else { leading(&joined).max(1) - 1 }..])
    }

    /// `parts` applied in order to the working directory, which is asked for only if needed.
    pub fn resolve(self, parts: &[String], cwd: impl FnOnce() -> String) -> String {
        let (mut device, mut absolute, mut tails) = (String::new(), false, Vec::new());
        for part in parts.iter().rev().cloned().chain(std::iter::once_with(cwd)) {
            let rooted = self.split_device(&part);
            if device.is_empty() {
                device = rooted.device;
            } else if !rooted.device.is_empty() && !rooted.device.eq_ignore_ascii_case(&device) {
                continue;
            }
            if !absolute {
                tails.push(rooted.rest.to_owned());
                absolute = rooted.absolute;
            }
            if absolute && (self == Self::Posix || !device.is_empty()) {
                break;
            }
        }
        tails.reverse();
        self.spell(&device, absolute, &tails.join("/"))
    }

    /// The way from one resolved path to another.
    pub fn relative(self, from: &str, to: &str) -> String {
        let steps = |path| str::split(path, self.separates()).filter(|step| !step.is_empty());
        let same = |(a, b): &(&str, &str)| match self {
            Self::Posix => a == b,
            Self::Windows => a.to_lowercase() == b.to_lowercase(),
        };
        let shared = steps(from).zip(steps(to)).take_while(same).count();
        if shared == 0 && [from, to].iter().any(|path| !self.split_root(path).device.is_empty()) {
            return to.to_owned();
        }
        let way: Vec<_> =
            steps(from).skip(shared).map(|_| "..").chain(steps(to).skip(shared)).collect();
        way.join(self.separator())
    }

    pub fn parse(self, path: &str) -> Parts<'_> {
        let Rooted { root, rest, .. } = self.split_root(path);
        let rest = rest.trim_end_matches(self.separates());
        let (dir, base) = match rest.rfind(self.separates()) {
            Some(at) => (&path[..root.len() + at], &rest[at + 1..]),
            None => (root, rest),
        };
        let (name, ext) = split_extension(base);
        Parts { root, dir, base, ext, name }
    }

    pub fn dirname(self, path: &str) -> &str {
        match self.parse(path).dir {
            "" => ".",
            "/" if self == Self::Posix && path.starts_with("//") && !is_all_slashes(path) => "//",
            dir => dir,
        }
    }

    pub fn basename(self, path: &str) -> &str {
        let trimmed = self.strip_drive(path).trim_end_matches(self.separates());
        trimmed.rsplit(self.separates()).next().unwrap_or_default()
    }

    pub fn extname(self, path: &str) -> &str {
        split_extension(self.basename(path)).1
    }
}

fn split_extension(base: &str) -> (&str, &str) {
    base.split_at(base.rfind('.').filter(|&at| at > 0 && base != "..").unwrap_or(base.len()))
}

fn is_all_slashes(path: &str) -> bool {
    path.bytes().all(|byte| byte == b'/')
}
