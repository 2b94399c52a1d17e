//! Every exported shader compiles as the game would compile it, and every file that a pack names is there.

use super::{Feature, demo, every_version, exported, pipelines_of_every_effect, releases, versions};
use crate::support::program::{Folder, finish};
use serde_json::Value;
use std::{
    collections::{BTreeSet, HashSet},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

const OIT_PHASES: [&str; 2] = ["#define OIT_ALPHA_ONLY\n", "#define OIT_ACCUMULATE\n"];

fn json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// A pack as one version sees it.
struct Pack(Vec<PathBuf>);

impl Pack {
    fn new(root: PathBuf, format: u64) -> Self {
        let meta = json(&root.join("pack.mcmeta"));
        let major = |end: &Value| end.as_u64().or(end[0].as_u64()).unwrap();
        let entries = meta["overlays"]["entries"].as_array().into_iter().flatten();
        let entries =
            entries.filter(|entry| (major(&entry["min_format"])..=major(&entry["max_format"])).contains(&format));
        Self(entries.map(|entry| root.join(entry["directory"].as_str().unwrap())).rev().chain([root.clone()]).collect())
    }

    fn find(&self, id: &str, folder: &str, ending: &str) -> Option<PathBuf> {
        let name = format!("assets/{}{ending}", id.replace(':', &format!("/{folder}/")));
        self.0.iter().map(|root| root.join(&name)).find(|path| path.is_file())
    }
}

/// With its includes pasted in, and theirs.
fn pasted(file: &Path, packs: [&Pack; 2], directive: &str) -> String {
    let line = |line: &str| match line.strip_prefix(directive) {
        Some(id) => {
            let file = packs.iter().find_map(|pack| pack.find(id.trim_matches([' ', '<', '>']), "shaders/include", ""));
            let included = pasted(&file.expect(id), packs, directive);
            included.lines().filter(|line| !line.starts_with("#version")).collect::<Vec<_>>().join("\n") + "\n"
        }
        None => format!("{line}\n"),
    };
    fs::read_to_string(file).unwrap().lines().map(line).collect()
}

/// `known` holds the programs that have passed already.
pub(super) fn validate(folder: &Folder, known: &mut HashSet<[String; 2]>) {
    #[cfg(target_os = "linux")]
    let mesa = crate::support::gl::Context::new();
    for (version, format) in releases().iter().map(|release| (release.first, release.resource[0].into())) {
        let [pack, stock] =
            [folder.path("out/resourcepack"), concat!(env!("CARGO_MANIFEST_DIR"), "/packs/stock").into()]
                .map(|root| Pack::new(root, format));
        let is_vulkan = version.has(Feature::VulkanGlsl);
        let id = if is_vulkan { "minecraft:end_of_frame" } else { "minecraft:transparency" };
        let effect = json(&pack.find(id, "post_effect", ".json").unwrap());
        let directive = if is_vulkan { "#include" } else { "#moj_import" };
        let program = |id: &str| {
            [".vsh", ".fsh"]
                .map(|ending| pasted(&pack.find(id, "shaders", ending).expect(id), [&pack, &stock], directive))
        };

        let particle = program("minecraft:core/particle");
        let phases = OIT_PHASES.iter().filter(|_| is_vulkan).chain(&[""]);
        let mut programs: Vec<_> =
            phases.map(|phase| particle.clone().map(|text| text.replacen("\n\n", &format!("\n{phase}"), 1))).collect();
        for pass in effect["passes"].as_array().unwrap() {
            assert_eq!(pass["vertex_shader"], pass["fragment_shader"]);
            programs.push(program(pass["vertex_shader"].as_str().unwrap()));
            check_inputs(&pack, &effect, pass, &programs[programs.len() - 1].concat());
        }
        let (mut gl, mut vulkan) = (Vec::new(), Vec::new());
        for (number, texts) in programs.into_iter().filter(|texts| known.insert(texts.clone())).enumerate() {
            let names = ["vert", "frag"].map(|stage| format!("{number}.{stage}"));
            for (name, text) in names.iter().zip(texts) {
                let extensions = text.lines().filter(|line| line.starts_with("#extension"));
                assert!(
                    text.starts_with("#version 330\n")
                        && extensions.eq(is_vulkan.then_some("#extension GL_ARB_separate_shader_objects : require"))
                );
                folder
                    .write(&format!("gl/{name}"), text.replace("gl_VertexIndex", "gl_VertexID"))
                    .write(&format!("vulkan/{name}"), text);
            }
            #[cfg(target_os = "linux")]
            assert_mesa_links(&mesa, &names.each_ref().map(|name| folder.read(&format!("gl/{name}"))));
            gl.extend(names.clone().map(|name| format!("gl/{name}")));
            vulkan.extend(is_vulkan.then(|| names.map(|name| format!("vulkan/{name}"))));
        }
        let linked = vulkan
            .into_iter()
            .map(|names| ["-V".into(), "--auto-map-bindings".into()].into_iter().chain(names).collect());
        for arguments in [gl].into_iter().chain(linked).filter(|arguments| !arguments.is_empty()) {
            let done = finish(Command::new("glslangValidator").args(arguments).current_dir(folder.path("")));
            assert!(done.code == 0 && !done.output.contains("WARNING"), "{version}: {}", done.output);
        }
    }
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn assert_mesa_links(gl: &crate::support::gl::Context, [vertex, fragment]: &[String; 2]) {
    let mut is_linked = 0;
    // SAFETY: the context is current.
    unsafe { gl.GetProgramiv(gl.program(vertex, fragment), crate::support::gl::LINK_STATUS, &raw mut is_linked) };
    assert_eq!(is_linked, 1, "{vertex}{fragment}");
}

fn check_inputs(pack: &Pack, effect: &Value, pass: &Value, text: &str) {
    let inputs = pass["inputs"].as_array().unwrap();
    let supplied: BTreeSet<_> = inputs.iter().map(|input| input["sampler_name"].as_str().unwrap()).collect();
    let declared = text.lines().filter_map(|line| line.strip_prefix("uniform sampler2D ")?.strip_suffix("Sampler;"));
    assert!(supplied == declared.collect() && supplied.len() == inputs.len() && inputs.len() <= 12, "{pass}");
    let is_target = |id: &str| effect["targets"][id].is_object() || id.starts_with("minecraft:");
    for input in inputs {
        match input["location"].as_str() {
            Some(id) => assert!(pack.find(id, "textures/effect", ".png").is_some(), "{id}"),
            None => {
                assert!(is_target(input["target"].as_str().unwrap()) && input["target"] != pass["output"], "{pass}")
            }
        }
    }
    assert!(is_target(pass["output"].as_str().unwrap()));
}

#[test]
fn the_demo_passes_glslang_and_check_in_every_version() {
    let folder = exported(demo(), &[], every_version());
    validate(&folder, &mut HashSet::new());
    for version in versions() {
        let done = folder.call(&format!("check --pack out/resourcepack --game-version {version}"));
        assert!(done.code == 0 && !done.errors.contains("warning") && !done.output.contains("note"), "{}", done.errors);
    }
}

#[test]
fn every_built_in_effect_passes_glslang_in_every_version() {
    let mut known = HashSet::new();
    pipelines_of_every_effect()
        .into_iter()
        .for_each(|(pipeline, _)| validate(&exported(pipeline, &[], every_version()), &mut known));
}
