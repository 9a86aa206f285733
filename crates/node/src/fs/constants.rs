//! `fs.constants`.

use boa_engine::{Context, JsObject, JsResult, JsValue};
use jsrun_host::bind::Members;

pub(super) fn constants(context: &mut Context) -> JsResult<JsValue> {
    let mut members = Members::of(&JsObject::with_null_proto(), context);
    for &(name, value) in jsrun_world::posix::FILE_CONSTANTS {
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
    members.into_result()
}
