//! The game's commands that the model has. In a function any other does nothing.

use super::{
    Game,
    data_pack::qualified,
    execute::Context,
    pose::Pose,
    scoreboard::{check_capacity, parse_score},
    syntax,
};
use crate::limits;
use postfx_core::error::brief;

/// Those that a user can type.
pub const VERBS: [&str; 8] = ["particle", "function", "execute", "scoreboard", "trigger", "tp", "teleport", "kill"];

pub enum Completion {
    /// It ran for nobody, or has no result.
    Nothing,
    Failed,
    Gave(i32),
    /// The function that it is in ends, with this result or with a failure.
    Returned(Option<i32>),
}

impl From<bool> for Completion {
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Gave(1) } else { Self::Failed }
    }
}

/// In a function, an error is one more way to fail.
pub type CommandResult = Result<Completion, String>;

pub fn deeper(context: Context) -> Result<Context, String> {
    if context.depth == limits::game::DEPTH {
        return Err(format!("commands are nested over the limit of {} deep", limits::game::DEPTH));
    }
    Ok(Context { depth: context.depth + 1, ..context })
}

impl Game {
    pub(super) fn command(&mut self, words: &[&str], context: Context) -> CommandResult {
        let Some((verb, rest)) = words.split_first() else { return Err("expected a command after `run`".into()) };
        let verb = verb.trim_start_matches("minecraft:").to_ascii_lowercase();
        if context.is_typed && !VERBS.contains(&&*verb) {
            return Err(format!(
                "`{}` means nothing here; the game's commands that do are {}",
                brief(&verb),
                VERBS.join(", ")
            ));
        }
        // These go through all that there is of their kind, and count as so many more commands.
        let visited = match (&*verb, rest) {
            ("function", [_, "with", ..]) => self.world.storage.len(),
            ("kill", _) | ("scoreboard", ["players", "reset", _] | [_, "remove", _] | [_, "reset", "*", _]) => {
                self.world.scoreboard.len()
            }
            ("schedule", _) => self.world.scheduled.len(),
            _ => 0,
        };
        self.budget = self.budget.saturating_sub(visited / 16);
        match (&*verb, rest) {
            ("execute", _) => self.execute(rest, context),
            ("function" | "trigger", _) if context.is_typed && !self.selects("@s", context)? => Ok(Completion::Nothing),
            ("function", _) => self.function(rest, context),
            ("particle", _) => self.particle(rest, context),
            ("scoreboard", _) => self.scoreboard(rest, context),
            ("trigger", _) => self.trigger(rest),
            ("tp" | "teleport", _) => self.teleport(rest, context),
            ("kill", [] | [_]) => {
                // No other entity is here for a wider selector to mean.
                let who = rest.first().copied().unwrap_or("@s");
                let dies = self.selects(who, context)? && !who.starts_with("@e");
                Ok(dies.then(|| self.die_and_respawn()).is_some().into())
            }
            ("kill", _) => Err("expected `kill [PLAYER]`".into()),
            ("return", ["fail"]) => Ok(Completion::Returned(None)),
            ("return", ["run", rest @ ..]) => Ok(Completion::Returned(match self.command(rest, deeper(context)?) {
                Ok(Completion::Gave(result) | Completion::Returned(Some(result))) => Some(result),
                _ => None,
            })),
            ("return", [result]) => Ok(Completion::Returned(Some(parse_score(result)?))),
            ("data", _) => self.data(rest),
            ("schedule", ["function", id, delay, mode @ ..]) => self.schedule(id, delay, mode == ["append"]),
            ("tag", [who, verb @ ("add" | "remove"), tag]) if self.selects(who, context)? => {
                check_capacity(self.world.tags.len(), tag)?;
                Ok(if *verb == "add" { self.world.tags.insert((*tag).into()) } else { self.world.tags.remove(*tag) }
                    .into())
            }
            ("advancement", ["revoke", who, "only", id]) if self.selects(who, context)? => {
                Ok(self.world.advancements.remove(&qualified(id)).into())
            }
            ("time", ["query", "gametime"]) => Ok(Completion::Gave(
                (self.tick.unwrap_or(0) + super::tick_at(self.age)).rem_euclid(i32::MAX as i64 + 1) as i32,
            )),
            ("random", ["value", range]) => {
                let (low, high) = range.split_once("..").ok_or("expected a range")?;
                let (low, high) = (i64::from(parse_score(low)?), i64::from(parse_score(high)?));
                // Never the same twice, and the same in every run of a script.
                self.random_calls += 1;
                Ok(Completion::Gave((low + i64::from(self.random_calls) % (high - low + 1).max(1)) as i32))
            }
            _ => Ok(Completion::Failed),
        }
    }

    fn teleport(&mut self, words: &[&str], context: Context) -> CommandResult {
        let (who, place, turn) = match *words {
            [x, y, z] => ("@s", [x, y, z], None),
            [who, x, y, z] | [who, x, y, z, "facing", ..] => (who, [x, y, z], None),
            [who, x, y, z, yaw, pitch] => (who, [x, y, z], Some((yaw, pitch))),
            _ => return Err("expected `tp [PLAYER] X Y Z [YAW PITCH]`".into()),
        };
        let (feet, position) = (self.feet(), context.pose.place(place, context.anchor)?);
        let turned = turn.map_or(Ok(feet), |(yaw, pitch)| context.pose.turned(yaw, pitch))?;
        if !self.selects(who, context)? {
            return Ok(Completion::Failed);
        }
        self.world.moved = self.world.moved.moved(feet, Pose { position, ..turned });
        if let Some(dimension) = context.dimension.map(qualified).filter(|dimension| dimension != self.dimension()) {
            self.change_dimension(&dimension, deeper(context)?.depth);
        }
        Ok(Completion::Gave(1))
    }

    fn data(&mut self, words: &[&str]) -> CommandResult {
        match *words {
            ["modify", "storage", id, path, "set", "from", "storage", source, its_path]
                if let Some(number) = self.stored(source, its_path) =>
            {
                self.remove(id, path);
                self.store(id, path, number).map(|()| Completion::Gave(1))
            }
            ["modify", "storage", id, path, "set", "value", value]
                if let Ok(number) = syntax::unsuffixed(value).parse() =>
            {
                self.remove(id, path);
                self.store(id, path, number).map(|()| Completion::Gave(1))
            }
            ["modify", "storage", id, path, "set", "value", list] if let Some(numbers) = syntax::numbers(list) => {
                self.remove(id, path);
                self.budget = self.budget.saturating_sub(numbers.len());
                let mut items = numbers.into_iter().enumerate();
                items.try_for_each(|(index, number)| self.store(id, &format!("{path}[{index}]"), number))?;
                Ok(Completion::Gave(1))
            }
            ["modify", "storage", id, path, ..] | ["remove", "storage", id, path] => Ok(self.remove(id, path).into()),
            ["get", "storage", id, path, ref scale @ ..] => {
                let scale = scale.first().map_or(Ok(1.0), |scale| scale.parse()).map_err(|_| "a scale is a number")?;
                Ok(self
                    .stored(id, path)
                    .map_or(Completion::Failed, |number| Completion::Gave((number * scale).floor() as i32)))
            }
            _ => Ok(Completion::Failed),
        }
    }

    /// Whether a number or a list was there.
    fn remove(&mut self, storage: &str, path: &str) -> bool {
        let mut remove = |path: String| self.world.storage.remove(&(qualified(storage), path)).is_some();
        let items = (0..).take_while(|index| remove(format!("{path}[{index}]"))).count();
        remove(path.into()) || items > 0
    }

    pub(super) fn store(&mut self, storage: &str, path: &str, number: f64) -> Result<(), String> {
        check_capacity(self.world.storage.len(), storage).and(check_capacity(0, path))?;
        self.world.storage.insert((qualified(storage), path.into()), number);
        Ok(())
    }

    pub(super) fn stored(&self, storage: &str, path: &str) -> Option<f64> {
        self.world.storage.get(&(qualified(storage), path.into())).copied().filter(|number| number.is_finite())
    }

    fn schedule(&mut self, id: &str, delay: &str, appends: bool) -> CommandResult {
        let unit = [('s', 20.0), ('d', 24_000.0)].into_iter().find(|(letter, _)| delay.ends_with(*letter));
        let number: f64 = delay.trim_end_matches(['t', 's', 'd']).parse().map_err(|_| "a delay is a number")?;
        let (id, ticks) = (qualified(id), (number * unit.map_or(1.0, |unit| unit.1)).round() as i32);
        self.world.scheduled.retain(|(_, other)| appends || *other != id);
        if self.world.scheduled.len() == limits::game::SCHEDULED {
            return Ok(Completion::Failed);
        }
        self.world.scheduled.push((self.tick.unwrap_or(0) + i64::from(ticks.max(1)), id));
        Ok(Completion::Gave(1))
    }
}
