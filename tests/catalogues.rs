//! Checks the catalogues in `languages/` against each other, and against the messages that the source uses.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

type Catalogue = BTreeMap<String, String>;

fn files_in(folder: &str) -> impl Iterator<Item = (PathBuf, String)> {
    let entries = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| path.is_file())
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

fn english() -> Catalogue {
    serde_json::from_str(include_str!("../languages/en.json")).unwrap()
}

fn placeholders(template: &str) -> BTreeSet<&str> {
    let names = template
        .split('{')
        .skip(1)
        .filter_map(|piece| Some(piece.split_once('}')?.0));
    names
        .filter(|name| name.chars().all(|letter| letter.is_alphanumeric() || letter == '_'))
        .collect()
}

/// Returns the argument names of a `text!` or `translate!` call. `source` is the code that follows the message's id.
fn argument_names(source: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    let mut depth = 0;
    let mut is_in_string = false;
    for (at, letter) in source.char_indices() {
        match letter {
            '"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            '(' | '[' | '{' => depth += 1,
            ')' if depth == 0 => break,
            ')' | ']' | '}' => depth -= 1,
            ',' if depth == 0 => names.extend(source[at + 1..].trim_start().split([',', ' ', '\r', '\n', ')']).next()),
            _ => {}
        }
    }
    // A trailing comma yields an empty name, which is not an argument.
    names.remove("");
    names
}

#[test]
fn every_language_has_every_message_with_the_same_placeholders() {
    let english = english();
    for (path, json) in files_in("languages") {
        let catalogue: Catalogue = serde_json::from_str(&json).unwrap();
        let ids: BTreeSet<&String> = english.keys().chain(catalogue.keys()).collect();
        for id in ids {
            let [own, wanted] = [&catalogue, &english].map(|each| each.get(id).map(|template| placeholders(template)));
            assert_eq!(own, wanted, "`{id}` in {}", path.display());
        }
    }
}

#[test]
fn the_source_gives_each_message_its_arguments_and_leaves_no_message_unused() {
    let english = english();
    let call = Regex::new(r#"(?:text|translate)!\(\s*"([\w.:-]+)""#).unwrap();
    let mut used = BTreeSet::new();
    for (path, source) in files_in("src") {
        for found in call.captures_iter(&source) {
            let given = argument_names(&source[found.get(0).unwrap().end()..]);
            let wanted = english.get(&found[1]).map(|template| placeholders(template));
            assert_eq!(Some(given), wanted, "`{}` in {}", &found[1], path.display());
            used.insert(found[1].to_owned());
        }
    }
    // The page builds some ids at run time, so any mention of an id's first part counts as a use.
    let page: String = files_in("web").map(|(_, source)| source).collect();
    let is_on_the_page = |id: &str| {
        let Some(id) = id.strip_prefix("page.") else {
            return false;
        };
        let group = id.split_inclusive('.').next().unwrap();
        ['"', '`'].iter().any(|quote| page.contains(&format!("{quote}{group}")))
    };
    let unused: Vec<&String> = english
        .keys()
        .filter(|id| !used.contains(*id) && !is_on_the_page(id))
        .collect();
    assert!(unused.is_empty(), "{unused:#?}");
}
