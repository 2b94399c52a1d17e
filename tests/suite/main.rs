//! Tests of the library and the program from outside. One binary, so that it links once.

mod alpha;
mod background;
mod c_api;
mod camera;
mod channels;
mod commands;
mod effects;
mod errors;
mod export;
mod foreign;
mod fuzz;
mod game;
mod glsl_effects;
mod graph;
mod layers;
mod live;
mod names;
mod one_pass;
#[cfg(target_os = "linux")]
mod opengl;
mod pack_shaders;
mod packs;
#[cfg(target_os = "linux")]
mod panel;
mod params;
mod planner;
mod precision;
mod program;
#[cfg(unix)]
mod release;
mod reload;
mod reload_states;
mod rust_api;
mod scene;
mod snapshots;
#[cfg(target_os = "linux")]
mod soak;
mod speed;
mod stages;
mod stored;
mod support;
#[cfg(target_os = "linux")]
mod vulkan;
#[cfg(target_os = "linux")]
mod window;
