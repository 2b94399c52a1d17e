//! The functions that steer an exported pack, each for the player who runs it.

use super::{Files, argb, filled, markers::Markers};
use crate::{
    channel::signal::{self, Address, Directory, MANTISSA_END, PARTS, TIERS},
    error::{Result, brief},
    limits::export::NAME_BYTES,
};
use std::{fmt, str::FromStr};

/// Safe in a path, an id and an objective's name.
#[derive(Clone)]
pub struct Namespace(String);

impl Default for Namespace {
    fn default() -> Self {
        Self("postfx".into())
    }
}

impl FromStr for Namespace {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "_-.".contains(c);
        if !(1..=NAME_BYTES).contains(&text.len()) || !text.chars().all(is_allowed) || text.trim_matches('.') != text {
            Err(format!("a namespace is 1 to {NAME_BYTES} of a-z, 0-9, `_`, `-` and `.`, with no `.` at either end"))
        } else if text == "minecraft" {
            Err("`minecraft` is the game's own namespace".into())
        } else {
            Ok(Self(text.into()))
        }
    }
}

impl fmt::Display for Namespace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Private functions are in the folder `_`, which no channel can be called.
pub fn functions(Directory { namespace, channels, .. }: &Directory) -> Result<Files> {
    let mut files = Files::new();
    let mut add = |name: &str, text: &str| {
        files.insert(format!("data/{namespace}/function/{name}.mcfunction"), filled(text, &[("NS", namespace)]).into());
    };
    let mut resend = "# Run this as a player who has rejoined or reloaded resources.
function @NS@:_/prepare
scoreboard players set #resend @NS@.work 1
"
    .to_owned();
    for address @ Address { name, off, on, .. } in channels {
        check(address).map_err(|cause| format!("cannot export the channel `{}`: {cause}", brief(name)))?;
        let own = |template| filled(template, &[("CHANNEL", name), ("COLOURS", &colours(address))]);
        add(name, &own(include_str!("functions/channel.mcfunction")));
        add(&format!("{name}/on"), &format!("function @NS@:{name} {{value:{on}d}}\n"));
        add(&format!("{name}/off"), &format!("function @NS@:{name} {{value:{off}d}}\n"));
        add(&format!("_/send/{name}"), &own(include_str!("functions/send.mcfunction")));
        resend += &own(include_str!("functions/resend.mcfunction"));
    }
    add("resend", &resend);
    add("_/prepare", include_str!("functions/prepare.mcfunction"));
    add("_/encode", &encode());
    add("_/signal", &signal());
    add("_/spawn", include_str!("functions/spawn.mcfunction"));
    Ok(files)
}

fn check(address: &Address) -> Result<(), String> {
    match address.name.as_str() {
        "resend" => Err("the data pack has a function of that name already; rename the channel".into()),
        name if name.len() > NAME_BYTES => Err(format!("its name is over the limit of {NAME_BYTES} characters")),
        _ => [address.off, address.on].into_iter().try_for_each(|value| signal::word(value).map(drop)),
    }
}

fn colours(address: &Address) -> String {
    let set = |(part, colour)| format!("scoreboard players set #colour{part} @NS@.work {}\n", argb(colour));
    address.colours(0, 0).into_iter().enumerate().map(set).collect()
}

/// [`signal::word`], in commands.
fn encode() -> String {
    let fits = format!("score #word @NS@.work matches {}..{}", -MANTISSA_END, MANTISSA_END - 1);
    let scaled = |tier| {
        format!("store result score #word @NS@.work run data get storage @NS@:signal value {}", signal::scale(tier))
    };
    let coarser = (1..TIERS).map(|tier| {
        let (step, scaled) = (format!("scoreboard players set #tier @NS@.work {}", 2 * tier), scaled(tier));
        format!("execute unless {fits} run {step}\nexecute unless {fits} {scaled}\n")
    });
    let coarser: String = coarser.collect();
    filled(
        include_str!("functions/encode.mcfunction"),
        &[("FINEST", &scaled(0)), ("COARSER", &coarser.trim_end()), ("FITS", &fits)],
    )
}

fn signal() -> String {
    let parts: String =
        (0..PARTS).map(|part| filled(include_str!("functions/part.mcfunction"), &[("PART", &part)])).collect();
    filled(include_str!("functions/signal.mcfunction"), &[("PARTS", &parts)])
}

pub fn commands(Directory { namespace, channels, .. }: &Directory, markers: &Markers) -> Vec<String> {
    let mut lines = Vec::new();
    for (Address { name, off, on, .. }, channel) in channels.iter().zip(&markers.table.channels) {
        let input = channel.input(0.0, Default::default()).ok();
        let call = format!("/function {namespace}:{name}");
        lines.push(format!("# {}", channel.name));
        if input.is_some_and(|input| input.drive.op.wraps() || input.from.is_some()) {
            // The top of a circle is its bottom, and a flash is fired towards where it rests.
            let value =
                if input.is_some_and(|input| input.from.is_some()) { channel.initial } else { off + (on - off) / 4.0 };
            lines.extend([format!("{call} {{value:{}}}", number(value)), format!("{call}/off")]);
        } else {
            let half_way = number(off.midpoint(*on));
            lines.extend([format!("{call}/on"), format!("{call} {{value:{half_way}}}"), format!("{call}/off")]);
        }
        for marker in channel.all_markers() {
            let (red, green, alpha) = (markers.table.marker_red, marker.green, marker.alpha);
            lines.push(format!("# or with no data pack, by the marker ({red}, {green}, BLUE, {alpha})"));
        }
    }
    if !channels.is_empty() {
        lines.extend(["# after a rejoin or a resource reload".into(), format!("/function {namespace}:resend")]);
    }
    lines
}

/// As the game reads it, which takes a whole number for an `int`.
fn number(value: f64) -> String {
    if value.abs() < 1e9 { value.to_string() } else { format!("{value}d") }
}
