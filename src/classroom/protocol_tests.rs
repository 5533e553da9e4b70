//! Generates the page's TypeScript declarations of the WebSocket messages, and checks that the committed file is up to
//! date.

use std::collections::BTreeMap;
use std::path::Path;

use ts_rs::{Config, TS, TypeVisitor};

use super::play::scene::SceneUpdate;
use super::workshop::WorkshopMessage;
use super::{Hello, Refusal, Reply, State};

const FILE: &str = "web/page/protocol.d.ts";
const HEADER: &str = "// The messages that Morpion sends to the page. This file is generated from the Rust types.\n\
    // To update it, run: UPDATE_SNAPSHOTS=1 cargo test --lib protocol\n\n";

/// The declaration of each type that has been visited, by name.
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new().with_large_int("number");
        // Built-in types such as `Vec` have no output path, and need no declaration.
        if T::output_path().is_some() && self.0.insert(T::ident(&config), T::decl(&config)).is_none() {
            T::visit_dependencies(self);
        }
    }
}

/// Comments are left out, so that rewording one in Rust does not change the file.
fn without_comments(declaration: &str) -> String {
    let pieces = declaration.split("/**").map(|piece| piece.rsplit("*/").next().unwrap());
    pieces.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_pages_types_are_those_that_rust_sends() {
    let mut declarations = Declarations(BTreeMap::new());
    declarations.visit::<Hello>();
    declarations.visit::<State>();
    declarations.visit::<SceneUpdate>();
    declarations.visit::<Reply>();
    declarations.visit::<Refusal>();
    declarations.visit::<WorkshopMessage>();
    let lines = declarations
        .0
        .values()
        .map(|declaration| format!("export {}\n", without_comments(declaration)));
    let generated = HEADER.to_owned() + &lines.collect::<String>();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(FILE);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap();
    assert!(
        committed.lines().eq(generated.lines()),
        "{FILE} is out of date. Its second line says how to update it."
    );
}
