//! The limits on what a user can bring. Other crates add their own, and `docs/limits.md` lists them all.

pub const TEXT_FILE_BYTES: usize = 8 << 20;
/// That of the JSON parser.
pub(crate) const JSON_DEPTH: usize = 512;
pub const IMAGE_FILE_BYTES: usize = 256 << 20;
/// Through a host's callback. The C interface takes no more of any file than of an image.
pub(crate) const ARCHIVE_BYTES: usize = IMAGE_FILE_BYTES;
pub const IMAGE_BYTES: u64 = 1 << 30;
/// A 16-bit input with more is held in half floats, so that four targets of its size fit in [`TEXTURE_BYTES`].
pub const EXACT_INPUT_PIXELS: u64 = 1 << 25;
pub(crate) const CUBE_FILE_BYTES: usize = 128 << 20;
/// Those of the `.cube` format itself.
pub(crate) const CUBE_SIDE: usize = 256;
pub(crate) const CURVE_ENTRIES: usize = 65_536;
pub const ERRORS_SHOWN: usize = 50;
/// Each further error costs another reading of the JSON, so a long file shows fewer.
pub(crate) const JSON_REREAD_BYTES: usize = 8 << 20;
/// The names that a misspelt one is compared with, for a suggestion.
pub(crate) const NAMES_COMPARED: usize = 8192;

/// With the clock's row, the data texture stays within the 2048 rows that every device has.
pub const CHANNELS: usize = 2047;
pub const CUES: usize = 1024;
/// Of all cues together.
pub(crate) const CUE_STEPS: usize = 100_000;
/// For `at`, `over` and `loop`.
pub(crate) const CUE_SECONDS: f64 = 1e6;
pub(crate) const SHORTEST_LOOP: f64 = 0.01;
/// The steps that a loop makes up for after a leap of the clock. Earlier rounds are left out.
pub(crate) const LATE_STEPS: usize = 4096;
pub const SCORE_NAME_BYTES: usize = 256;
/// Inputs to one channel that wait for a frame, in the CPU's queue or in the GPU's.
pub(crate) const QUEUED_INPUTS_PER_CHANNEL: usize = 1024;
pub const QUEUED_GPU_INPUTS: usize = 4096;

/// Counted with effects of several passes expanded.
pub const PASSES: usize = 32_768;
pub(crate) const EFFECT_DEPTH: usize = 16;
pub(crate) const PARAMS: usize = 64;
pub(crate) const PHASES: usize = 4096;
pub(crate) const INPUTS: usize = 14;
/// Those, `data` and mipmaps together, which must fit in one draw.
pub(crate) const INPUTS_WITH_MIPMAPS: usize = INPUTS + 1;
pub(crate) const ISF_PASSES: usize = 64;
/// Of an expression for a side of a target. It also bounds the depth of its reader.
pub(crate) const ISF_SIZE_BYTES: usize = 256;
pub const TARGET_SIDE: u32 = 16_384;
pub(crate) const TARGET_SCALE: f64 = 8.0;
pub(crate) const TEXTURE_BYTES: u64 = 2 << 30;
pub const VIEWS: u32 = 16;
pub const HOST_LAYERS: usize = 256;
pub const STAGES: usize = 16;
/// Commands that come before a pipeline has been read. Further ones wait for that.
pub(crate) const EARLY_COMMANDS: usize = 4096;

pub const INCLUDE_DEPTH: usize = 32;
pub(crate) const SHADER_BYTES: usize = 1 << 20;
pub(crate) const SHADER_VARIANTS: usize = 1024;
/// Of those together, since each is checked by itself.
pub(crate) const SHADER_VARIANT_BYTES: usize = 8 << 20;
pub const STATEMENT_TOKENS: usize = 16_384;
/// A shader is compiled by recursion on the host's thread, whose stack may be a small one.
pub(crate) const EXPRESSION_DEPTH: usize = 400;
/// Naga's parser gives up a little further on, and does not say where.
pub(crate) const WGSL_NESTING: usize = 192;
/// Drivers inline every call, so a short file can still ask for an endless compile.
pub(crate) const INLINED_EXPRESSIONS: usize = 500_000;
pub const SHADER_VARIABLE_BYTES: u32 = 64 << 10;

pub const LINE_BYTES: usize = 64 << 10;
pub const CLIENTS: usize = 256;
/// Replies that a client has not read, past which its commands wait. Equal ones in a row count once.
pub const UNREAD_REPLY_BYTES: usize = 4 << 20;
/// Of a client's lines that are read ahead of their turn.
pub const UNRUN_BYTES: usize = 4 << 20;
pub const AUTH_SECONDS: u64 = 10;
pub const SCRIPT_BYTES: usize = 64 << 20;
pub const DRAWN_FRAMES: u64 = 10_000_000;
pub const PIXELS: usize = 4096;
pub(crate) const WAIT_SECONDS: f64 = 1e9;
