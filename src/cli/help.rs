//! Groups the commands in `morpion --help` by job, since clap can list them only under one heading.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Playing", &["play", "sheet", "replay"]),
    ("Robots", &["doctor", "flash", "calibrate", "report"]),
    (
        "Your own programs",
        &["compile", "run", "sim", "test", "grade", "tournament"],
    ),
    ("The lab", &["lab", "solve", "arena", "perft"]),
    ("Checking Morpion itself", &["trial", "campaign", "judge"]),
    ("Your shell", &["completions"]),
];

pub fn grouped_by_job(command: Command) -> Command {
    let (heading, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (title, names) in GROUPS {
        let _ = writeln!(template, "\n{heading}{title}:{heading:#}");
        for subcommand in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let (name, about) = (subcommand.get_name(), subcommand.get_about().unwrap_or_default());
            let _ = writeln!(template, "  {literal}{name:<13}{literal:#}{about}");
        }
    }
    let _ = write!(template, "\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}
