//! The files of the resource pack, for one era of the game.

use super::{
    context::ExportContext,
    cue_table,
    files::{Files, Notes, json_file},
    glsl, particle_shader,
    pass::PassBinding,
    provenance, schedule,
    targets::Targets,
    texture::{self, Texture},
};
use crate::game::version::{Feature::*, Version};
use postfx_core::{
    error::{Diagnostics, Result},
    graph::{Format, Image, plain_name},
};
use serde_json::{Value, json};

pub fn files(context: ExportContext, era: Version, notes: &mut Notes) -> Result<Files> {
    let ExportContext { graph, signals, namespace, title, about: about_all } = context;
    let schedule = schedule::schedule(context, era, notes)?;
    let targets = Targets::new(context, &schedule);
    let (mut files, mut passes, mut errors) = (Files::new(), Vec::new(), Diagnostics::default());
    let mut names = std::collections::HashMap::<String, usize>::new();
    let table = cue_table::image(graph);
    let image_of = |texture| match texture {
        Texture::Image(index, plane) => Some((&graph.images[index], plane)),
        Texture::CueTable => Some((&table, 0)),
        _ => None,
    };
    for pass in &schedule {
        let about = if pass.spans.is_empty() {
            format!("{about_all}\n// {}", pass.about)
        } else {
            provenance::line(title, &pass.about)
        };
        let Some((texts, declared)) = errors.keep(glsl::translate(pass, &about, era)) else { continue };
        let stem = plain_name(&pass.name);
        let name = format!("post/{stem}_{}", names.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(1));
        for (ending, text) in ["vsh", "fsh"].into_iter().zip(texts) {
            files.insert(format!("assets/{namespace}/shaders/{name}.{ending}"), text.into());
        }
        let inputs: Vec<_> =
            declared.iter().map(|input| input_json(&targets, input, image_of(input.texture))).collect();
        for input in declared {
            if let Some((image, plane)) = image_of(input.texture) {
                let path = format!("assets/{}.png", targets.id(input.texture).replace(':', "/textures/effect/"));
                if let std::collections::btree_map::Entry::Vacant(file) = files.entry(path) {
                    let written = png(image, plane, &about);
                    file.insert(written.map_err(|error| format!("cannot encode an image: {error}"))?);
                }
            }
        }
        let (id, output) = (format!("{namespace}:{name}"), targets.id(pass.output));
        passes.push(json!({ "vertex_shader": id, "fragment_shader": id, "inputs": inputs, "output": output }));
    }
    errors.check()?;
    let effect = if era.has(EndOfFrame) { "end_of_frame" } else { "transparency" };
    let json = json!({ "_comment": about_all, "targets": targets.declared, "passes": passes });
    files.insert(format!("assets/minecraft/post_effect/{effect}.json"), json_file(&json));
    if !signals.is_empty() {
        files.extend(particle_shader::files(context, era));
    }
    Ok(files)
}

fn input_json(targets: &Targets, input: &PassBinding, image: Option<(&Image, usize)>) -> Value {
    let (id, sampler) = (targets.id(input.texture), input.sampler_name());
    let mut json = match (image, input.texture) {
        (Some((Image { size: [width, height], .. }, _)), _) => {
            json!({ "sampler_name": sampler, "location": id, "width": width, "height": height })
        }
        (_, Texture::GameDepth(_)) => json!({ "sampler_name": sampler, "target": id, "use_depth_buffer": true }),
        _ => json!({ "sampler_name": sampler, "target": id }),
    };
    if input.bilinear {
        json["bilinear"] = true.into();
    }
    json
}

/// Upside down, since the game puts a texture's top row at v = 0.
fn png(
    Image { size: [width, height], format, bytes }: &Image,
    plane: usize,
    about: &str,
) -> Result<Vec<u8>, png::EncodingError> {
    let colour = |texel: &[u8]| {
        std::array::from_fn(|part| match format {
            Format::Rgba16f => half::f16::from_le_bytes(texel.as_chunks().0[part]).to_f32(),
            Format::Rgba32f => f32::from_le_bytes(texel.as_chunks().0[part]),
            _ => f32::from(texel[part]) / 255.0,
        })
    };
    let texels = bytes.rchunks(bytes.len() / *height as usize).flat_map(|row| row.chunks(format.bytes() as usize));
    let (pixels, mut file): (Vec<u8>, _) =
        (texels.flat_map(|texel| texture::bytes(*format, colour(texel), plane)).collect(), Vec::new());
    let mut encoder = png::Encoder::new(&mut file, *width, *height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.add_text_chunk("Comment".into(), about.into())?;
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(file)
}
