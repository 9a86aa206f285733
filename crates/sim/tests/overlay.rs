//! The overlay against the disk, on seeded random calls.

#![cfg(target_os = "linux")]

use std::fmt::Debug;
use std::io;
use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use jsrun_os::Disk;
use jsrun_sim::Overlay;
use jsrun_world::Errno;
use jsrun_world::files::{Change, FileSystem, Kind, Links, Timestamp};
use jsrun_world::posix::{
    O_APPEND, O_CREAT, O_EXCL, O_NOFOLLOW, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY,
};

const NAMES: &[&str] =
    &["a", "b", "c", "a/a", "a/b", "b/a", "a/a/b", "a/../b", "a/", "b/", "a/.", "a/a/..", "./c"];
const FLAGS: &[i32] = &[O_WRONLY, O_APPEND, O_CREAT, O_CREAT, O_EXCL, O_NOFOLLOW, O_TRUNC];

/// Makes the call that `seed` stands for, and describes it and its result.
fn call(files: &dyn FileSystem, root: &Path, seed: u64) -> String {
    fn show(result: io::Result<impl Debug>) -> String {
        format!("{:?}", result.map_err(|error| Errno::of(&error).name))
    }
    let mut random = Rng::with_seed(seed);
    let [name, other] = [(); 2].map(|()| *random.choice(NAMES).unwrap());
    let (path, to) = (root.join(name), root.join(other));
    let links = if random.bool() { Links::Follow } else { Links::Keep };
    let result = match random.u8(..13) {
        0 | 1 => "mkdir ".to_owned() + &show(files.make_dir(&path, 0o755)),
        2 => "rmdir ".to_owned() + &show(files.remove_dir(&path)),
        3 => "unlink ".to_owned() + &show(files.remove_file(&path)),
        // With a trailing slash it can be wrong in two ways, and kernels differ in which they tell.
        4 if name.ends_with('/') || other.ends_with('/') => {
            format!("rename {}", files.rename(&path, &to).is_ok())
        }
        4 => "rename ".to_owned() + &show(files.rename(&path, &to)),
        5 => "link ".to_owned() + &show(files.link(&path, &to)),
        // A target with `..` could lead out of the root.
        6 => "symlink ".to_owned() + &show(files.symlink(other.replace("..", "a").as_ref(), &path)),
        7 => "readdir ".to_owned() + &show(files.read_dir(&path)),
        8 => {
            let real =
                files.real_path(&path).map(|real| real.strip_prefix(root).unwrap().to_owned());
            format!("realpath {} readlink {}", show(real), show(files.read_link(&path)))
        }
        9 => {
            let stat = files.stat(&path, links).map(|stat| {
                (stat.kind(), (stat.kind() != Kind::Directory).then_some((stat.size, stat.nlink)))
            });
            format!("stat {links:?} {}", show(stat))
        }
        _ => {
            let extra = (0..2).fold(0, |flags, _| flags | random.choice(FLAGS).unwrap());
            let access = if extra & O_WRONLY == 0 && random.bool() { O_RDWR } else { O_RDONLY };
            let used = files.open(&path, access | extra, 0o644).map(|file| {
                let written = file.write(b"xy", random.bool().then(|| random.u64(..5)));
                let mut bytes = [9; 8];
                let read = file.read(&mut bytes, random.bool().then_some(0));
                (show(written), show(read), bytes)
            });
            format!("open {:o} {}", access | extra, show(used))
        }
    };
    format!("{name} {other}: {result}")
}

#[test]
fn the_overlay_answers_as_the_disk_does() {
    for seed in 0..300 {
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let [real, base] = folders.each_ref().map(|folder| folder.path().canonicalize().unwrap());
        let mut random = Rng::with_seed(seed);
        for step in [(); 10].map(|()| random.u64(..)) {
            assert_eq!(call(&Disk, &real, step), call(&Disk, &base, step));
        }
        let overlay = Overlay::new(Arc::new(Disk), Timestamp::default());
        for step in [(); 40].map(|()| random.u64(..)) {
            assert_eq!(call(&overlay, &base, step), call(&Disk, &real, step), "seed {seed}");
        }
    }
}

#[test]
fn permissions_bind_a_user() {
    let files = Overlay::empty(Timestamp::default()).as_user(1000);
    let [folder, old, new] = ["/a", "/a/old", "/a/new"].map(Path::new);
    let set_mode = |path, mode| files.change(path, Links::Follow, Change::Mode(mode));
    let refusal = |result: io::Result<()>| Errno::of(&result.unwrap_err()).name;
    files.make_dir(folder, 0o755).unwrap();
    files.open(old, O_WRONLY | O_CREAT, 0o444).unwrap().write(b"x", None).unwrap();
    set_mode(folder, 0o555).unwrap();
    for result in [
        files.open(new, O_WRONLY | O_CREAT, 0o644).map(drop),
        files.open(old, O_WRONLY | O_TRUNC, 0).map(drop),
        files.make_dir(new, 0o755),
        files.link(old, new),
        files.rename(old, "/b".as_ref()),
        files.remove_file(old),
    ] {
        assert_eq!(refusal(result), "EACCES");
    }
    assert_eq!(files.stat(old, Links::Keep).unwrap().size, 1);
    set_mode(folder, 0o600).unwrap();
    assert_eq!(refusal(files.stat(old, Links::Keep).map(drop)), "EACCES");
    assert_eq!(refusal(set_mode("/".as_ref(), 0o777)), "EPERM");
}
