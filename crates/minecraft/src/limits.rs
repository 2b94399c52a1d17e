pub use postfx_glsl::limits::*;

pub const PACKS: usize = 64;
pub const PACK_OVERLAYS: usize = 256;
pub const PACK_TEXT_BYTES: usize = 128 << 20;
/// Those that are looked at when none is named.
pub const PACK_EFFECTS: usize = 256;
pub const PACK_PASSES: usize = 1024;
/// The game's OpenGL back end keeps track of this many.
pub const GAME_TEXTURE_UNITS: usize = 12;
/// Of every pass's shaders together.
pub const PACK_TOKENS: usize = 4_000_000;
pub const PARTICLES: usize = 1024;

/// The model of the game, which runs a data pack's functions between a host's frames.
pub mod game {
    pub const FUNCTIONS: usize = 65_536;
    /// Four times what the game allows one chain of commands.
    pub const COMMANDS_A_FRAME: usize = 262_144;
    /// A function's text counts as one more command for each so many bytes.
    pub const BYTES_A_COMMAND: usize = 256;
    /// The ticks before these are dropped.
    pub const TICKS_A_FRAME: i64 = 200;
    pub const DEPTH: usize = 64;
    /// Of scores, of numbers in storage, and of tags.
    pub const ENTRIES: usize = 65_536;
    pub const NAME_BYTES: usize = super::SCORE_NAME_BYTES;
    pub const SCHEDULED: usize = 1024;
}

pub mod export {
    pub const CHANNELS: usize = 1000;
    /// With more channels, some colours are bound to clash, and a clash is a note and no error.
    pub const CHANNELS_WITH_SURE_MARKERS: usize = 128;
    pub const MUTES: usize = 200;
    pub const CUES: usize = 256;
    /// Of one cue for one channel. A shader takes them all in the frame after a respawn.
    pub const TRACK_STEPS: usize = 1000;
    /// That a channel takes in one frame, so that no driver gives up on the shader.
    pub const STEPS_A_FRAME: usize = 4096;
    /// Of a loop, for one channel, after a respawn or a slow frame. Earlier rounds are left out.
    pub const REPLAYED_STEPS: usize = 256;
    pub const PASSES: usize = 2048;
    /// Of the pipeline's files that go along for the mod, which takes 64 MiB of one pack.
    pub const SOURCE_BYTES: usize = 48 << 20;
    /// A name becomes a file's, which Windows keeps short.
    pub const NAME_BYTES: usize = 100;
}
