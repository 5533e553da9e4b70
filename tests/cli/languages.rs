//! Tests of the `--lang` option, and of defaulting to the system's language.

use super::*;

#[test]
fn problems_cures_and_compiler_errors_come_in_the_chosen_language() {
    let folder = Folder::new();
    folder.write("bad.aesl", "var speed\nsped = 1");
    folder.fails(
        "play --sim --resume --lang fr",
        1,
        &["erreur : il n’y a pas de match interrompu", "Omettez --resume"],
    );
    folder.fails(
        "--lang de doctor --target ser:./nothing",
        1,
        &["lässt sich nicht öffnen", "Schalten Sie den Roboter ein"],
    );
    folder.fails(
        "compile bad.aesl --lang FR",
        1,
        &["bad.aesl:2:1", "`speed`", "Corrigez"],
    );
    assert!(!folder.run("compile bad.aesl --lang de").errors.contains("did you mean"));
    folder.fails(
        "play --sim --square humain --lang fr",
        2,
        &["ne peut pas valoir `humain`", "choisissez"],
    );
    folder.fails("--lang=de sheet --page a5", 2, &["kann nicht `a5` sein", "a3"]);
    folder.fails("--lang fr sheet -o absent/sheet.pdf", 1, &["n’existe pas"]);
    folder.fails("compile bad.aesl --lang it", 2, &["en, de, fr"]);
}

#[test]
fn counts_agree_with_their_nouns() {
    let folder = Folder::new();
    for (row, words) in [("1\n", "1 Spalte,"), ("1,2\n", "2 Spalten,")] {
        folder.write("pen.csv", row);
        folder.fails("judge pen.csv --moves 22 --lang de", 1, &[words]);
    }
}

#[test]
fn json_is_the_same_in_every_language() {
    let folder = Folder::new();
    folder.write("bad.aesl", "var n\nm = 1");
    folder.write("faulty.aesl", "var n = 0\nn = 1 / n");
    for command in [
        "compile bad.aesl",
        "run faulty.aesl --sim --seed 1 --for 0.5",
        "doctor --target ser:./nothing",
    ] {
        let [english, french] = ["en", "fr"].map(|language| folder.run(&format!("{command} --json --lang {language}")));
        assert!(!english.lines().is_empty());
        assert_eq!(english.out, french.out);
    }
}

/// This test runs only on Linux, since other systems do not take their language from environment variables.
#[cfg(target_os = "linux")]
#[test]
fn the_default_is_the_systems_language_or_else_english() {
    let folder = Folder::new();
    for (locale, words) in [
        ("de_CH.UTF-8", "Fehler: "),
        ("fr_FR", "erreur : "),
        ("it_IT.UTF-8", "error: "),
        ("C", "error: "),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_morpion"));
        command
            .args(["replay", "7", "--data-dir"])
            .arg(folder.path("data"))
            .env_clear()
            .env("LANG", locale);
        let errors = String::from_utf8(command.output().unwrap().stderr).unwrap();
        assert!(errors.starts_with(words), "{locale}: {errors}");
    }
}
