//! `fs.constants`.

use boa_engine::{Context, JsObject, JsResult, JsValue};

use crate::bind::Members;

macro_rules! from_libc {
    ($($name:ident)*) => { [$((stringify!($name), libc::$name as i32)),*] };
}

pub(super) fn constants(context: &mut Context) -> JsResult<JsValue> {
    let system = from_libc![
        O_RDONLY O_WRONLY O_RDWR O_CREAT O_EXCL O_NOCTTY O_TRUNC O_APPEND O_DIRECTORY O_NOFOLLOW
        O_SYNC O_DSYNC O_NONBLOCK S_IFMT S_IFREG S_IFDIR S_IFCHR S_IFBLK S_IFIFO S_IFLNK S_IFSOCK
        S_IRWXU S_IRUSR S_IWUSR S_IXUSR S_IRWXG S_IRGRP S_IWGRP S_IXGRP S_IRWXO S_IROTH S_IWOTH
        S_IXOTH F_OK R_OK W_OK X_OK
    ];
    let mut members = Members::of(&JsObject::with_null_proto(), context);
    for (name, value) in system {
        members = members.value(name, value);
    }
    for (number, kind) in
        ["UNKNOWN", "FILE", "DIR", "LINK", "FIFO", "SOCKET", "CHAR", "BLOCK"].iter().enumerate()
    {
        members = members.value(&format!("UV_DIRENT_{kind}"), number);
    }
    for (bit, name) in ["EXCL", "FICLONE", "FICLONE_FORCE"].iter().enumerate() {
        members = members
            .value(&format!("COPYFILE_{name}"), 1 << bit)
            .value(&format!("UV_FS_COPYFILE_{name}"), 1 << bit);
    }
    Ok(members.finish().into())
}
