//! The binary embeds the folders below. Cargo notices an edited file by itself, but not a file that is added or removed.

fn main() {
    for folder in ["languages", "web/page", "docs/lesson"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
