//! Sound files, mangled by seeded chance, either load or are refused with a place. `POSTFX_FUZZ_ROUNDS` sets
//! how many of each kind are tried.

use postfx::Pipeline;
use serde_json::json;
use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

type Files = BTreeMap<PathBuf, String>;

const PIECES: &str = "{ } [ ] ( ) \" ' \\ , : ; # ## < > . - e 0 -1 4294967296 1e999 0x é 😀 \0 \n /* */ // null true [] {} \"\" \
    #if #else #endif #define #include #moj_import defined uniform in out flat const struct layout main sampler2D fn let var ../";

fn mangle(text: &str, random: &mut fastrand::Rng) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let letters: Vec<char> = text.chars().collect();
    let mut words: Vec<String> = letters.chunk_by(|&a, &b| is_word(a) && is_word(b)).map(String::from_iter).collect();
    let pieces: Vec<_> = PIECES.split(' ').collect();
    for _ in 0..random.usize(1..4) {
        let (at, other) = (random.usize(..words.len()), random.usize(..words.len()));
        let span = at..(at + random.usize(1..12)).min(words.len());
        match random.u8(..7) {
            0 => words[at].clear(),
            1 => words[span].iter_mut().for_each(String::clear),
            2 => words[at] = pieces[random.usize(..pieces.len())].into(),
            3 => words[at] += pieces[random.usize(..pieces.len())],
            4 => words[other] = words[span].concat(),
            5 => words.swap(at, other),
            _ => words[at] = words[other].clone(),
        }
    }
    words.concat()
}

fn load(files: Files) -> Result<Pipeline, postfx::Error> {
    Pipeline::load_with("pipeline.json", move |path| Ok(files.get(path).ok_or(io::ErrorKind::NotFound)?.clone().into()))
}

fn fuzz(files: &Files, quick_rounds: u64) {
    load(files.clone()).unwrap();
    let rounds = std::env::var("POSTFX_FUZZ_ROUNDS").map_or(quick_rounds, |rounds| rounds.parse().unwrap());
    let mut failures = Vec::new();
    for seed in 0..rounds {
        let (mut random, mut files) = (fastrand::Rng::with_seed(seed), files.clone());
        let (name, text) = random.choice(&mut files).unwrap();
        *text = mangle(text, &mut random);
        let (name, text) = (name.display().to_string(), text.clone());
        let error = load(files).err().map(|error| error.to_string()).unwrap_or_default();
        let has_place = error.split(':').nth(1).is_some_and(|line| line.parse::<u32>().is_ok());
        if !error.is_empty() && (error.contains("bug in postfx") || !has_place) {
            failures.push(format!("seed {seed}: {error}\n{name} was:\n{}", &text[..text.floor_char_boundary(2000)]));
        }
    }
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures.join("\n\n"));
}

fn files(all: &[(&str, &str)]) -> Files {
    all.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

#[test]
fn pipelines_manifests_and_includes() {
    let pipeline = json!({
        "version": 1,
        "markers_from": "particles",
        "channels": [{ "name": "x", "op": "accelerated", "rate": 2, "marker_range": [0, 4], "markers": [{ "green": 1, "alpha": 2 }] },
                     { "name": "c", "initial": "#102030", "over": 1, "ease": [0, 0, 1, 1] }],
        "cues": { "go": { "loop": 2, "steps": [{ "at": 1, "channel": "c", "from": 0, "value": [1, 2, 3], "ease": "in_back" }] } },
        "targets": { "a": { "scale": 0.5, "format": "rgba16f", "persistent": true }, "b": { "width": 2, "height": 3 } },
        "passes": [
            { "effect": "own", "params": { "v": [{ "channel": "x", "range": [1, 2], "domain": [0, 4] }, 3] }, "defines": { "N": 2 }, "output": "a" },
            { "effect": "many", "inputs": { "source": { "target": "a", "filter": "nearest" } }, "blend": "add", "name": "last" },
        ],
    });
    let own = r#"/* { "params": { "v": { "default": [0, 1], "range": [0, 1] }, "n": { "type": "int" } }, "off_when": [{ "n": 1 }],
        "area": { "hole": "gap" }, "blends_when": { "v": [0, 1] },
        "inputs": { "other": { "default": "source" } }, "defines": { "N": 1 } } */
        #include "part.wgsl"
        #if defined(N) && (N > 1 || !M)
        const K = 2.0;
        #elif N == 0
        #else
        const K = 3.0;
        #endif
        fn gap() -> vec4f { return vec4f(params.v, select(output_size(), vec2f(K), params.n > 0)).yxwz; }
        fn color(c: vec4f, uv: vec2f) -> vec4f { let turn = sin(params.v.x); return twice(c) * K * turn + other(uv) * read_channel(CHANNEL_X); }"#;
    let many = json!({
        "params": { "amount": 1 }, "off_when": { "amount": 0 }, "targets": { "t": { "scale": 0.25 } },
        "passes": [{ "effect": "copy", "output": "t", "when": { "param": "amount", "from": 0.5 } }, { "effect": "invert", "params": { "amount": { "param": "amount" } } }],
    });
    let part = "#define M false\n/* a /* nested */ comment */ fn twice(c: vec4f) -> vec4f { return c * 2.0; }";
    fuzz(
        &files(&[
            ("pipeline.json", &pipeline.to_string()),
            ("own.wgsl", own),
            ("many.effect.json", &many.to_string()),
            ("part.wgsl", part),
        ]),
        600,
    );
}

#[test]
fn glsl_effects() {
    let own = r#"/* { "params": { "v": [0, 1] } } */
        #include <color>
        #define JOIN(a, b) a ## b
        #if __VERSION__ > 100 && (1 << 2) % 3
        const int N = 2;
        #endif
        struct S { float list[N]; mat2 m; };
        float sum(S s, out int count) { float all = 0.0; for (count = 0; count < N; count++) { all += s.list[count]; } return all; }
        vec4 color(vec4 c, vec2 uv) { int n; JOIN(fl, oat) k = sum(S(float[](1, luma(c.rgb)), mat2(1)), n); switch (n) { case 1: k++; default: k--; } return c * k + params.v.xyxy; }"#;
    fuzz(&files(&[("pipeline.json", r#"{ "passes": [{ "effect": "own" }] }"#), ("own.glsl", own)]), 100);
}

#[test]
fn look_up_tables() {
    let cube = "TITLE \"t\"\nLUT_3D_SIZE 2\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 1 1\n# rows\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n";
    let pipeline = json!({ "passes": [{ "effect": "copy", "inputs": { "source": { "image": "a.cube" } } }] });
    fuzz(&files(&[("pipeline.json", &pipeline.to_string()), ("a.cube", cube)]), 600);
}

#[test]
fn packs() {
    for version in ["1.21.1", "1.21.4", "26.3"] {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/packs").join(version);
        let entries = walkdir::WalkDir::new(&root).into_iter().flatten();
        let read = |path: &Path| {
            Some((Path::new("p").join(path.strip_prefix(&root).ok()?), std::fs::read_to_string(path).ok()?))
        };
        let mut files: Files = entries.filter_map(|entry| read(entry.path())).collect();
        files.insert("pipeline.json".into(), json!({ "packs": ["p"], "game_version": version }).to_string());
        fuzz(&files, 15);
    }
}
