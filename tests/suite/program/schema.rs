//! What the schema offers an editor.

use crate::support::{assert_holds, program::Folder};
use serde_json::{Value, json};

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn the_schema_offers_each_effect_with_its_parameters_and_forbids_no_other() {
    let folder = Folder::new();
    let pass = &parse(&folder.succeed("schema"))["definitions"]["PassSpec"];
    let [built_in, own] = [0, 1].map(|choice| &pass["properties"]["effect"]["anyOf"][choice]);
    assert_eq!(*own, json!({ "type": "string" }));
    for effect in parse(&folder.succeed("effects --json")).as_array().unwrap() {
        let index = built_in["enum"].as_array().unwrap().iter().position(|name| *name == effect["name"]).unwrap();
        assert_eq!(built_in["enumDescriptions"][index], effect["about"]);
        let is_its_rule = |rule: &&Value| rule["if"]["properties"]["effect"]["const"] == effect["name"];
        let params =
            &pass["allOf"].as_array().unwrap().iter().find(is_its_rule).unwrap()["then"]["properties"]["params"];
        assert_eq!(params.as_object().unwrap().keys().collect::<Vec<_>>(), ["properties"]);
        for (name, param) in effect["params"].as_object().unwrap() {
            let hint = &params["properties"][name];
            assert_eq!((&hint["default"], hint.as_object().unwrap().len()), (&param["default"], 2));
            assert_holds(hint["description"].as_str().unwrap(), &[param["about"].as_str().unwrap()]);
        }
    }
}

#[test]
fn new_points_to_a_schema_beside_the_pipeline_and_keeps_one_that_is_there() {
    let folder = Folder::new();
    folder.succeed("new maps/cave");
    let schema = format!("maps/{}", parse(&folder.read("maps/cave.json"))["$schema"].as_str().unwrap());
    assert!(folder.read(&schema) == folder.succeed("schema"));
    folder.write(&schema, "mine").succeed("new maps/dusk");
    assert_eq!(folder.read(&schema), "mine");
}
