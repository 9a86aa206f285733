//! Brotli.

use ::brotli::enc::StandardAlloc;
use ::brotli::enc::encode::BrotliEncoderOperation as Operation;
use ::brotli::enc::encode::{BrotliEncoderParameter as Parameter, BrotliEncoderStateStruct};
use ::brotli::{BrotliDecompressStream, BrotliResult, BrotliState};

use super::codec::{Codec, Fault, Progress};

/// In the order of their numbers.
const ENCODER_PARAMETERS: [Parameter; 7] = [
    Parameter::BROTLI_PARAM_MODE,
    Parameter::BROTLI_PARAM_QUALITY,
    Parameter::BROTLI_PARAM_LGWIN,
    Parameter::BROTLI_PARAM_LGBLOCK,
    Parameter::BROTLI_PARAM_DISABLE_LITERAL_CONTEXT_MODELING,
    Parameter::BROTLI_PARAM_SIZE_HINT,
    Parameter::BROTLI_PARAM_LARGE_WINDOW,
];
/// The highest mode of the format. The crate has more of its own.
const BROTLI_MODE_FONT: u32 = 2;

/// The value of each parameter that is set, at its number.
pub(super) type Parameters = [Option<u32>];

pub(super) struct Encoder(BrotliEncoderStateStruct<StandardAlloc>);

impl Encoder {
    pub fn new(parameters: &Parameters) -> Option<Self> {
        let mut state = BrotliEncoderStateStruct::new(StandardAlloc::default());
        let accepted = ENCODER_PARAMETERS.into_iter().zip(parameters).all(|given| match given {
            (Parameter::BROTLI_PARAM_MODE, &Some(mode)) if mode > BROTLI_MODE_FONT => false,
            (parameter, value) => value.is_none_or(|value| state.set_parameter(parameter, value)),
        });
        accepted.then_some(Self(state))
    }
}

impl Codec for Encoder {
    fn speed(&self) -> u64 {
        if self.0.params.quality < 10 { 30 } else { 1 }
    }

    fn convert(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> Result<Progress, Fault> {
        let operation = match flush {
            0 => Operation::BROTLI_OPERATION_PROCESS,
            1 => Operation::BROTLI_OPERATION_FLUSH,
            2 => Operation::BROTLI_OPERATION_FINISH,
            _ => Operation::BROTLI_OPERATION_EMIT_METADATA,
        };
        let (mut read, mut written) = (0, 0);
        let succeeded = self.0.compress_stream(
            operation,
            &mut input.len(),
            input,
            &mut read,
            &mut output.len(),
            output,
            &mut written,
            &mut None,
            &mut |_, _, _, _| (),
        );
        let code = "ERR_BROTLI_COMPRESSION_FAILED";
        match succeeded {
            true => Ok(Progress { read, written, ended: self.0.is_finished() }),
            false => {
                Err(Fault { message: "Compression failed", errno: -1, code: Some(code.into()) })
            }
        }
    }
}

pub(super) struct Decoder(BrotliState<StandardAlloc, StandardAlloc, StandardAlloc>);

impl Decoder {
    /// Of the two parameters, the first only trades memory for speed.
    pub fn new(parameters: &Parameters) -> Option<Self> {
        let heap = StandardAlloc::default();
        let mut state = BrotliState::new_strict(heap, heap, heap);
        state.large_window = matches!(parameters, [_, Some(1..), ..]);
        parameters.iter().skip(2).all(Option::is_none).then_some(Self(state))
    }
}

impl Codec for Decoder {
    fn speed(&self) -> u64 {
        400
    }

    fn convert(&mut self, input: &[u8], output: &mut [u8], _: i32) -> Result<Progress, Fault> {
        let (mut read, mut written) = (0, 0);
        let result = BrotliDecompressStream(
            &mut input.len(),
            &mut read,
            input,
            &mut output.len(),
            &mut written,
            output,
            &mut 0,
            &mut self.0,
        );
        if matches!(result, BrotliResult::ResultFailure) {
            let code = format!("{:?}", self.0.error_code).replace("BROTLI_DECODER", "ERR_");
            let errno = self.0.error_code as i32;
            return Err(Fault { message: "Decompression failed", errno, code: Some(code) });
        }
        Ok(Progress { read, written, ended: matches!(result, BrotliResult::ResultSuccess) })
    }
}
