//! Compiles the message catalogues in `languages/` into Rust, and tells Cargo which embedded folders to watch.
//!
//! Each message becomes one rule of a macro. So a wrong id does not compile, and a build holds only the messages that it
//! uses, which keeps the static site small.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

type Catalogue = BTreeMap<String, String>;

const ENGLISH: &str = "en";
/// The prefix of the ids of the page's messages. The page's scripts name those messages without the prefix.
const PAGE_PREFIX: &str = "page.";

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo notices an edited file by itself, but not a file that is added to one of these folders.
    for folder in ["languages", "web/page", "docs/lesson"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let (tags, catalogues): (Vec<String>, Vec<Catalogue>) = read_catalogues()?.into_iter().unzip();
    let page_catalogues: Vec<String> = catalogues.iter().map(page_json).collect();
    let mut source = format!("const TAGS: &[&str] = &{tags:?};\n");
    writeln!(source, "const PAGE_CATALOGUES: &[&str] = &{page_catalogues:?};")?;
    writeln!(source, "macro_rules! templates {{")?;
    for id in catalogues[0].keys() {
        let templates: Vec<&String> = catalogues.iter().map(|catalogue| &catalogue[id]).collect();
        writeln!(source, "    ({id:?}) => {{ &{templates:?} }};")?;
    }
    writeln!(source, "}}")?;
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("catalogues.rs"),
        source,
    )?)
}

/// Each language's tag and catalogue. English comes first, and the others follow in the order of their tags.
fn read_catalogues() -> Result<Vec<(String, Catalogue)>, Box<dyn Error>> {
    let mut catalogues: Vec<(String, Catalogue)> = Vec::new();
    for entry in fs::read_dir("languages")? {
        let path = entry?.path();
        if let Some(tag) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".json")) {
            let catalogue =
                serde_json::from_slice(&fs::read(&path)?).map_err(|error| format!("{tag}.json: {error}"))?;
            catalogues.push((tag.to_owned(), catalogue));
        }
    }
    catalogues.sort_by_key(|(tag, _)| (tag != ENGLISH, tag.clone()));
    // A message that a new language still lacks is shown in English. `tests/catalogues.rs` reports the gap.
    let english = catalogues[0].1.clone();
    for (_, catalogue) in &mut catalogues {
        *catalogue = english.clone().into_iter().chain(std::mem::take(catalogue)).collect();
    }
    Ok(catalogues)
}

/// The part of a catalogue that the page downloads.
fn page_json(catalogue: &Catalogue) -> String {
    let messages = catalogue
        .iter()
        .filter_map(|(id, template)| Some((id.strip_prefix(PAGE_PREFIX)?, template.as_str())));
    messages.collect::<serde_json::Value>().to_string()
}
