//! Deflate, in its three wrappings.

use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Inflate, InflateError, InflateFlush, Status};

use super::codec::{Codec, Fault, Progress};

const GZIP_FIRST_BYTE: u8 = 0x1f;
/// Added to the window's bits, this tells zlib that the wrapping is gzip's.
const GZIP_BITS: u8 = 16;
const Z_NEED_DICT: i32 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wrapping {
    Raw,
    Zlib,
    Gzip,
    /// Zlib's or gzip's, as the first byte will tell.
    Either,
}

/// Each number is in the range that zlib takes, which would panic at any other.
pub(super) struct Settings {
    pub wrapping: Wrapping,
    pub window_bits: u8,
    pub level: i32,
    pub mem_level: i32,
    pub strategy: i32,
    pub dictionary: Vec<u8>,
    /// Whether gzip data ends with its first member.
    pub one_member: bool,
}

pub(super) struct Deflater(Deflate);

impl Deflater {
    pub fn new(settings: &Settings) -> Self {
        let Settings { wrapping, level, mem_level, .. } = *settings;
        // zlib writes with no window smaller than this.
        let bits = i32::from(settings.window_bits.max(9));
        let window_bits = match wrapping {
            Wrapping::Raw => -bits,
            Wrapping::Gzip => bits + i32::from(GZIP_BITS),
            Wrapping::Zlib | Wrapping::Either => bits,
        };
        let strategy = settings.strategy.try_into().unwrap_or_default();
        let config =
            DeflateConfig { level, window_bits, mem_level, strategy, ..Default::default() };
        let mut deflate = Deflate::new_with_config(config);
        if !settings.dictionary.is_empty() {
            // Only gzip refuses one, and Node then does without.
            _ = deflate.set_dictionary(&settings.dictionary);
        }
        Self(deflate)
    }
}

impl Codec for Deflater {
    fn speed(&self) -> u64 {
        40
    }

    fn convert(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Result<Progress, Fault> {
        use DeflateFlush::{Block, Finish, FullFlush, NoFlush, PartialFlush, SyncFlush};
        let kinds = [PartialFlush, SyncFlush, FullFlush, Finish, Block];
        let flush = kinds.into_iter().find(|&kind| kind as i32 == flush).unwrap_or(NoFlush);
        let (read, written) = (self.0.total_in(), self.0.total_out());
        let status = self.0.compress(input, output, flush);
        Ok(Progress {
            ended: status.map_err(|error| Fault::of_zlib(error as i32, error.as_str()))?
                == Status::StreamEnd,
            read: (self.0.total_in() - read) as usize,
            written: (self.0.total_out() - written) as usize,
        })
    }

    fn set_level(&mut self, level: i32) {
        // It fails only once the data has ended, when the level no longer matters.
        _ = self.0.set_level(level);
    }
}

pub(super) struct Inflater {
    settings: Settings,
    /// Absent until the first byte comes, and between the members of gzip data.
    member: Option<Inflate>,
    has_ended: bool,
}

impl Inflater {
    pub fn new(settings: Settings) -> Self {
        Self { settings, member: None, has_ended: false }
    }

    /// Starts on a member, unless `first` is past the end of the data.
    fn begin(&mut self, first: u8) -> Option<Inflate> {
        let Settings { wrapping, window_bits, dictionary, one_member, .. } = &mut self.settings;
        // Zeros are padding, as `tar` leaves it.
        if self.has_ended && (*wrapping != Wrapping::Gzip || *one_member || first == 0) {
            return None;
        }
        if *wrapping == Wrapping::Either {
            *wrapping = if first == GZIP_FIRST_BYTE { Wrapping::Gzip } else { Wrapping::Zlib };
        }
        let bits = *window_bits + if *wrapping == Wrapping::Gzip { GZIP_BITS } else { 0 };
        let mut inflate = Inflate::new(*wrapping != Wrapping::Raw, bits);
        if *wrapping == Wrapping::Raw && !dictionary.is_empty() {
            // Raw data has no checksum for it to fail.
            _ = inflate.set_dictionary(dictionary);
        }
        self.has_ended = false;
        Some(inflate)
    }

    fn recover(&self, inflate: &mut Inflate, error: InflateError) -> Result<(), Fault> {
        let dictionary = &self.settings.dictionary;
        let errno = match error {
            InflateError::NeedDict { .. } if dictionary.is_empty() => {
                return Err(Fault::of_zlib(Z_NEED_DICT, "Missing dictionary"));
            }
            InflateError::NeedDict { .. } => {
                let accepted = inflate.set_dictionary(dictionary);
                return accepted
                    .map(drop)
                    .map_err(|_| Fault::of_zlib(Z_NEED_DICT, "Bad dictionary"));
            }
            InflateError::StreamError => -2,
            InflateError::DataError => -3,
            InflateError::MemError => -4,
        };
        Err(Fault::of_zlib(errno, inflate.error_message().unwrap_or(error.as_str())))
    }
}

impl Codec for Inflater {
    fn speed(&self) -> u64 {
        400
    }

    fn convert(&mut self, input: &[u8], output: &mut [u8], _: i32) -> Result<Progress, Fault> {
        let (mut read, mut written) = (0, 0);
        while let Some(mut inflate) = self.member.take().or_else(|| self.begin(*input.get(read)?)) {
            let before = (inflate.total_in(), inflate.total_out());
            let status =
                inflate.decompress(&input[read..], &mut output[written..], InflateFlush::NoFlush);
            read += (inflate.total_in() - before.0) as usize;
            written += (inflate.total_out() - before.1) as usize;
            match status {
                Ok(Status::StreamEnd) => self.has_ended = true,
                Ok(Status::Ok | Status::BufError) => {
                    self.member = Some(inflate);
                    break;
                }
                Err(error) => {
                    self.recover(&mut inflate, error)?;
                    self.member = Some(inflate);
                }
            }
        }
        Ok(Progress { read, written, ended: self.has_ended })
    }
}
