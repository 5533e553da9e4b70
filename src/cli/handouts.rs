//! `morpion handouts`: writes as files the handouts that the host's web server generates on request. `site/build` uses
//! it for the static site.

use std::path::Path;

use super::Failure;
use super::common_options::Common;
use super::output_files::{self, OutputKind};
use crate::native::web::handouts;

pub fn run(folder: &Path, common: &Common) -> Result<(), Failure> {
    let mut drafts = Vec::new();
    for handout in handouts::all() {
        let output = common.output(&folder.join(&handout.path), OutputKind::Handout);
        drafts.push(output.creating_folders().draft(handout.contents())?);
    }
    output_files::commit(drafts)
}
