//! A runtime's files, and the descriptors by which its script knows the open ones.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jsrun_world::children::TakeFile;
use jsrun_world::files::{Change, File, FileSystem, Kind, Stat, errno};
use jsrun_world::{Output, Stream, posix};

use super::descriptors::Descriptors;

pub(super) struct Files {
    pub system: Arc<dyn FileSystem>,
    /// Descriptors 0 to 2, which each thread has for itself.
    standard: Mutex<[Option<Arc<dyn File>>; 3]>,
    pub descriptors: Descriptors,
    printed: Arc<Printed>,
    inherited: Option<TakeFile>,
}

/// What has been written to descriptors 1 and 2, until the script's thread sends it on.
type Printed = Mutex<Vec<(Stream, Vec<u8>)>>;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Files {
    pub fn new(
        system: Arc<dyn FileSystem>,
        input: Option<Arc<dyn File>>,
        sink: &dyn Output,
        inherited: Option<TakeFile>,
        descriptors: Descriptors,
    ) -> Self {
        let printed = Arc::<Printed>::default();
        let output = |stream| {
            Arc::new(OutputFile { stream, printed: printed.clone(), behind: sink.file(stream) })
                as Arc<dyn File>
        };
        let standard = Mutex::new([input, Some(output(Stream::Out)), Some(output(Stream::Err))]);
        Self { system, standard, descriptors, printed, inherited }
    }

    pub fn open(&self, path: &Path, flags: i32, mode: u32) -> io::Result<Arc<dyn File>> {
        match path.as_os_str().as_encoded_bytes() {
            b"/dev/stdin" | b"/dev/fd/0" => self.get(0),
            b"/dev/stdout" | b"/dev/fd/1" => self.get(1),
            b"/dev/stderr" | b"/dev/fd/2" => self.get(2),
            _ => self.system.open(path, flags, mode),
        }
    }

    pub fn get(&self, descriptor: usize) -> io::Result<Arc<dyn File>> {
        match descriptor {
            ..3 => lock(&self.standard)[descriptor].clone().ok_or_else(|| errno(posix::EBADF)),
            _ => self.descriptors.get(descriptor, self.inherited),
        }
    }

    pub fn close(&self, descriptor: usize) -> io::Result<()> {
        self.get(descriptor)?;
        match lock(&self.standard).get_mut(descriptor) {
            Some(stream) => *stream = None,
            None => self.descriptors.close(descriptor)?,
        }
        Ok(())
    }

    pub fn take_printed(&self) -> Vec<(Stream, Vec<u8>)> {
        std::mem::take(&mut lock(&self.printed))
    }
}

/// A job may open a file after its worker has ended.
impl Drop for Files {
    fn drop(&mut self) {
        self.descriptors.close_kept();
    }
}

/// Standard output or error, which looks like a pipe unless there is a real file behind it.
struct OutputFile {
    stream: Stream,
    printed: Arc<Printed>,
    behind: Option<Arc<dyn File>>,
}

impl File for OutputFile {
    fn read(&self, _: &mut [u8], _: Option<u64>) -> io::Result<usize> {
        Err(errno(posix::EBADF))
    }

    fn write(&self, bytes: &[u8], _: Option<u64>) -> io::Result<()> {
        lock(&self.printed).push((self.stream, bytes.to_vec()));
        Ok(())
    }

    fn stat(&self) -> io::Result<Stat> {
        let pipe =
            Stat { mode: Kind::Fifo as u32 | 0o600, nlink: 1, blksize: 4096, ..Stat::default() };
        self.behind.as_ref().map_or(Ok(pipe), |file| file.stat())
    }

    fn change(&self, change: Change) -> io::Result<()> {
        self.behind.as_ref().map_or(Err(errno(posix::EPERM)), |file| file.change(change))
    }

    fn set_len(&self, len: u64) -> io::Result<()> {
        self.behind.as_ref().map_or(Err(errno(posix::EINVAL)), |file| file.set_len(len))
    }

    fn sync(&self) -> io::Result<()> {
        self.behind.as_ref().map_or(Ok(()), |file| file.sync())
    }
}
