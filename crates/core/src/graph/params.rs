//! Binds an effect's parameters to constants and channels, and works out when the pass is off.

use super::{Gate, Graph, Scalar, Test, hints};
use crate::{
    channel::ChannelTable,
    effect::{Effect, spread},
    error::{Diagnostics, Result, check_count, unknown},
    json::Json,
    limits,
    spec::{BindingSpec, Constant, Literal, OneOrMany, OrObject, ParamType, PassSpec, Read, colour},
};
use indexmap::IndexMap;
use std::sync::Arc;

/// Each parameter's components, in the manifest's order.
pub type Params = IndexMap<String, Vec<Scalar>>;

/// What a parameter can follow: a channel, or a parameter of the enclosing effect.
pub struct Sources<'a> {
    pub channels: &'a ChannelTable,
    pub outer: &'a Params,
}

type ValueSpec = OneOrMany<OrObject<Constant, BindingSpec>>;

/// An invalid value is reported, and replaced by the default.
pub fn bind(pass: &PassSpec, effect: &Effect, json: &Json, sources: &Sources, errors: &mut Diagnostics) -> Params {
    let given = json.key("params");
    for name in pass.params.keys().filter(|&name| !effect.params.contains_key(name)).take(limits::ERRORS_SHOWN) {
        errors.add(given.key_error(name, unknown("parameter", name, effect.params.keys())));
    }
    let mut params = Params::new();
    for (name, param) in &effect.params {
        let bound = pass.params.get(name).map(|value| components(value, param.kind, given.key(name), sources));
        let default = || param.default.iter().copied().map(Scalar::Constant).collect();
        params.insert(name.clone(), bound.and_then(|bound| errors.keep(bound)).unwrap_or_else(default));
    }
    params
}

fn components(value: &ValueSpec, kind: ParamType, at: &Json, sources: &Sources) -> Result<Vec<Scalar>> {
    let mut components = Vec::new();
    for (index, part) in value.as_slice().iter().enumerate() {
        let at = if at.is_list() { at.item(index) } else { at };
        match part {
            OrObject::Short(Constant::Literal(literal)) => components.push(Scalar::Constant(literal.number())),
            OrObject::Short(Constant::Text(text)) if let Some(colour) = colour(text) => {
                components.extend(colour.map_err(|cause| at.error(cause))?.into_iter().map(Scalar::Constant));
            }
            OrObject::Short(Constant::Text(text)) => {
                let kind = if value.as_slice().len() > 1 { ParamType::Float } else { kind };
                return Err(at.error(hints::text_for_a_number(text, kind, sources)));
            }
            OrObject::Long(spec) => components.extend(binding(spec, at, sources)?),
        }
    }
    spread(&components, kind, at)
}

fn binding(spec: &BindingSpec, at: &Json, Sources { channels, outer }: &Sources) -> Result<Vec<Scalar>> {
    let followed = match (&spec.channel, &spec.param, spec.read) {
        (Some(name), None, read) => {
            let rows = channels.by_name(name).map_err(|cause| at.key("channel").error(cause))?;
            rows.map(|index| Scalar::channel(index, read.unwrap_or(Read::Output))).collect()
        }
        (None, Some(name), None) => outer_param(name, at.key("param"), outer)?.clone(),
        (None, Some(_), Some(_)) => return Err(at.key_error("read", "`read` goes with `channel`")),
        _ => return Err(at.error("expected either `channel` or, inside an effect, `param`")),
    };
    match (spec.range, spec.domain.unwrap_or([0.0, 1.0])) {
        (None, _) if spec.domain.is_some() => Err(at.key_error("domain", "`domain` needs a `range` to map to")),
        (None, _) => Ok(followed),
        (Some(_), [low, high]) if low == high => Err(at.key("domain").error("the two ends of `domain` must differ")),
        (Some(range), domain) => Ok(followed.into_iter().map(|scalar| scalar.mapped(domain, range)).collect()),
    }
}

fn outer_param<'a>(name: &str, at: &Json, outer: &'a Params) -> Result<&'a Vec<Scalar>> {
    outer.get(name).ok_or_else(|| at.error(unknown("parameter of the enclosing effect", name, outer.keys())))
}

/// The integral of `value`. Equal rates share one, unless `set` can tell them apart.
pub fn phase(value: Scalar, graph: &mut Graph) -> Result<Scalar> {
    let (rate, rates) = (graph.params.fold(value).as_rate(), &mut Arc::make_mut(&mut graph.channels).rates);
    let (settable, is_settable) = (&mut Arc::make_mut(&mut graph.params).rates, value.param_index().is_some());
    let is_fixed = |index: &usize| settable.binary_search_by_key(index, |&(own, _)| own).is_err();
    let known = match is_settable {
        true => settable.iter().find(|(_, own)| *own == value).map(|&(index, _)| index),
        false => (0..rates.len()).filter(|&index| rates[index] == rate).find(is_fixed),
    };
    if known.is_none() {
        check_count(rates.len() + 1, limits::PHASES, "different rates with a phase")?;
        settable.extend(is_settable.then_some((rates.len(), value)));
        rates.push(rate);
    }
    Ok(Scalar::Phase(known.unwrap_or(rates.len() - 1)))
}

pub fn off_when(effect: &Effect, params: &Params) -> Gate {
    let tests = |(name, wanted): (&String, &OneOrMany<Literal>)| {
        let pairs = params[name].iter().zip(wanted.as_slice().iter().cycle());
        pairs.map(|(&value, wanted)| Test::equals(value, wanted.number())).collect::<Vec<_>>()
    };
    Gate(effect.off_when().map(|condition| condition.iter().flat_map(tests).collect()).collect())
}

/// The opposite of the pass's `when`.
pub fn absent_when(pass: &PassSpec, json: &Json, outer: &Params) -> Result<Gate> {
    let Some(when) = &pass.when else { return Ok(Gate(Vec::new())) };
    let at = json.key("when").key("param");
    if !(1..=4).contains(&when.param.as_slice().len()) {
        return Err(at.error("`when` takes 1 to 4 parameters"));
    }
    let factor = |name: &String| match outer_param(name, at, outer)?[..] {
        [value] => Ok(value),
        _ => Err(at.error(format!("`when` takes numbers, and `{name}` is a vector"))),
    };
    let factors: Vec<Scalar> = when.param.as_slice().iter().map(factor).collect::<Result<_>>()?;
    let too_low = when.from.map(|from| Test::between(factors.clone(), None, Some(from)));
    let too_high = when.below.map(|below| Test::between(factors, Some(below), None));
    Ok(Gate(too_low.into_iter().chain(too_high).map(|test| vec![test]).collect()))
}
