//! A signal's action belongs to the embedder, before and after a script listens for it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};

use jsrun_loop::{Id, Message, Remote};
use jsrun_os::ThisProcess;
use jsrun_world::Signals;

static HEARD: AtomicUsize = AtomicUsize::new(0);

extern "C" fn count(_: i32) {
    HEARD.fetch_add(1, Ordering::SeqCst);
}

struct Inbox(mpsc::Sender<Id>);

impl Remote for Inbox {
    fn post(&self, id: Id, _: Message) {
        self.0.send(id).unwrap();
    }

    fn wake(&self) {}
}

#[test]
fn an_embedders_handler_is_never_lost() {
    // Its default action is to do nothing.
    const SIGNAL: i32 = libc::SIGURG;
    let (sender, posts) = mpsc::channel();
    let inbox = Arc::new(Inbox(sender));
    let listen = |id| ThisProcess.catch(SIGNAL, Id(id), inbox.clone()).unwrap();
    // SAFETY: the handler only counts.
    let set = |handler| unsafe { libc::signal(SIGNAL, handler) };
    // SAFETY: `raise` runs the handler on this thread before it returns.
    let heard = || unsafe { (libc::raise(SIGNAL), HEARD.swap(0, Ordering::SeqCst)).1 };
    let embedders = count as extern "C" fn(i32) as usize;

    drop(listen(1));
    assert_eq!(set(embedders), libc::SIG_DFL);
    let listener = listen(2);
    assert_eq!((heard(), posts.recv()), (1, Ok(Id(2))));
    drop(listener);
    assert_eq!((heard(), set(libc::SIG_DFL)), (1, embedders));

    let listener = listen(3);
    set(embedders);
    drop(listener);
    assert_eq!(heard(), 1);
}
