//! The open files of a program, by the numbers that all its threads know them by.

use std::io;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use boa_engine::{Context, JsResult};
use jsrun_host::bind;
use jsrun_world::children::TakeFile;
use jsrun_world::files::{File, errno};
use jsrun_world::posix::EBADF;

/// Descriptors are the program's own, so that a script can reach no other file of the process and
/// a dropped runtime closes them. They start where Node's usually do.
const FIRST: usize = 17;

/// One thread's view of them.
#[derive(Clone, Default)]
pub(crate) struct Descriptors {
    table: Arc<Mutex<Vec<Option<Open>>>>,
    /// The worker that is to close what it opens, as it ends.
    keeper: Option<u32>,
}

#[derive(Clone)]
struct Open {
    file: Arc<dyn File>,
    keeper: Option<u32>,
}

impl Descriptors {
    pub fn of(context: &mut Context) -> JsResult<Rc<Self>> {
        bind::local(context, |_| Ok(Self::default()))
    }

    pub fn kept_by(&self, keeper: Option<u32>) -> Self {
        Self { table: Arc::clone(&self.table), keeper }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Option<Open>>> {
        let mut table = self.table.lock().unwrap_or_else(PoisonError::into_inner);
        if table.is_empty() {
            table.resize(FIRST, None);
        }
        table
    }

    /// Gives `file` the lowest free descriptor.
    pub(super) fn register(&self, file: Arc<dyn File>) -> usize {
        let mut table = self.lock();
        let free = FIRST + table[FIRST..].iter().take_while(|slot| slot.is_some()).count();
        if free == table.len() {
            table.push(None);
        }
        table[free] = Some(Open { file, keeper: self.keeper });
        free
    }

    /// `inherited` fills a place below the first.
    pub(super) fn get(&self, at: usize, inherited: Option<TakeFile>) -> io::Result<Arc<dyn File>> {
        let mut table = self.lock();
        if (3..FIRST).contains(&at) && table[at].is_none() {
            let file = inherited.and_then(|take| take(at as i32));
            table[at] = file.map(|file| Open { file, keeper: None });
        }
        table.get(at).cloned().flatten().map(|open| open.file).ok_or_else(|| errno(EBADF))
    }

    pub(super) fn close(&self, at: usize) -> io::Result<()> {
        let open = self.lock().get_mut(at).and_then(Option::take);
        open.map(drop).ok_or_else(|| errno(EBADF))
    }

    /// Has this thread keep a file, or else none while it is on its way to another.
    pub(super) fn keep(&self, at: usize, keeps: bool) {
        if let Some(Some(open)) = self.lock().get_mut(at) {
            open.keeper = self.keeper.filter(|_| keeps);
        }
    }

    /// Closes what this worker keeps.
    pub fn close_kept(&self) {
        let is_kept = |open: &mut Open| self.keeper.is_some() && open.keeper == self.keeper;
        self.lock().iter_mut().for_each(|slot| drop(slot.take_if(is_kept)));
    }
}
