use super::*;
use crate::aseba::firmware::Firmware;

fn attempt(source: &str) -> Result<Compiled, CompileError> {
    let definitions = Definitions {
        events: vec![("pair".into(), 2)],
        constants: vec![("THREE".into(), 3)],
    };
    compile(source, &definitions, &Firmware::LATEST.description())
}

#[test]
fn a_small_program_has_the_expected_words() {
    let compiled = attempt("var a = THREE * 2  onevent pair  a += 1").unwrap();
    let table = [5, 0, 5, 0xFFFF, 10];
    assert_eq!(
        compiled.bytecode,
        [&table[..], &[0x3080, 0x1001, 0x8002, 0x4080, 0], &[0x1006, 0x4080, 0]].concat()
    );
    assert_eq!(compiled.origins.len(), compiled.bytecode.len());
}

#[test]
fn each_mistake_is_named_and_underlined() {
    for (source, underlined, words) in [
        (
            "motor.left.targte = 1",
            "motor.left.targte",
            "did you mean `motor.left.target`",
        ),
        ("call led.top(1, 2, 3)", "led.top", "did you mean `leds.top`"),
        ("call leds.top(1, 2)", "leds.top", "takes 3 arguments, not 2"),
        ("var a if a = 1 then end", "=", "`==` to compare"),
        ("var a if a then end", "a", "expected a condition"),
        ("var a if a == 1 then onevent prox", "if", "never closed"),
        ("var a = 0.5", "0.5", "whole numbers only"),
        ("var a = 32768", "32768", "16 bits"),
        ("var a[2] a[THREE] = 1", "THREE", "from 0 to 1"),
        ("var a[2] = [1, 2, 3]", "a[2] = [1, 2, 3]", "2 on the left and 3"),
        ("emit pair 1", "1", "takes 2 values"),
        ("onevent prox var a", "var", "at the top"),
        ("sub again callsub again", "again", "call itself"),
        ("var a[600]", "a", "728 words of memory"),
        ("var a[400] onevent prox a = a", "a", "words of memory"),
        (
            "var a[250] var b[250] onevent prox a = b + b  b = a + a",
            "",
            "cut 470. Its largest parts are `onevent prox` (2001)",
        ),
        ("#* open", "#*", "never closed"),
    ] {
        let error = attempt(source).unwrap_err();
        assert_eq!(error.span.of(source), underlined, "{source}");
        let message = error.mistake.text().english();
        assert!(message.contains(words), "{source}: {message}");
    }
}

#[test]
fn habits_from_other_languages_get_asebas_spelling() {
    for (body, underlined, words) in [
        (
            "si a == 1 alors\n a = 2\nfin",
            "si",
            "`if … then` in place of `si … alors`",
        ),
        ("wenn a == 1 dann a = 2 ende", "wenn", "`if … then … end`"),
        ("if a == 1 then\n a = 2\nsinon\n a = 3\nend", "sinon", "`else`"),
        ("if a == 1 then\n a = 2\nfin", "fin", "`end`"),
        ("If a == 1 then a = 2 end", "If", "`if` in place of `If`"),
        ("if a == 1 then a = 2\nelif a == 2 then a = 3 end", "elif", "`elseif`"),
        (
            "if a == 1 then a = 2\nelse if a == 2 then a = 3\nend",
            "else if",
            "`elseif`",
        ),
        ("if a == 1 && a == 2 then end", "&&", "`and`"),
        ("if a == 1 || a == 2 then end", "||", "`or`"),
        ("if a == 1 et a == 2 then end", "et", "`and`"),
        ("if a =< 1 then end", "=<", "`<=`"),
        ("if !(a == 1) then end", "!", "`not`"),
        ("// note\na = 1", "//", "`#`"),
        ("a = 1\n// c'est l'idée !", "//", "`#`"),
        ("a = 1 // note", "//", "`#`"),
        (
            "if a == 1 then a = 2 else a = 4\nelseif a == 2 then a = 3 end",
            "elseif",
            "move it up",
        ),
        ("a = ……", "…", "in place of the dots"),
        ("a = 1,765", ",", "whole numbers"),
        ("a = 1.76", "1.76", "whole numbers"),
        ("a = 1;", ";", "no semicolon"),
        ("if (a == 1) {\n}", "{", "no braces"),
        ("for i in 0:8 do a++ end", "i", "`var i`"),
        ("for a in range(9) do end", "range", "`for i in 0:8 do`"),
        ("total = 1", "total", "`var total`"),
        ("a = prox.horizontal(2)", "(", "`[ ]`"),
        ("a = –1", "–", "`-`"),
        ("a = O", "O", "`0`"),
        ("a = True", "True", "`1`"),
        ("return 4", "return 4", "`result = 4`"),
        ("if a == 1 then return a + 1 end", "return a + 1", "`result = a + 1`"),
        ("return a\na = 2", "return a", "`result = a`"),
        (
            "a = random(0, 8)",
            "random",
            "`call math.rand(a)`, and then `a = abs (a % 9)`",
        ),
        ("a = random.randint(1, 6)", "random.randint", "`a = 1 + abs (a % 6)`"),
        ("a = math.rand()", "math.rand", "`call math.rand(a)`"),
        ("call random(a)", "random", "`call math.rand(n)`"),
    ] {
        let source = format!("var a\n{body}");
        let error = attempt(&source).unwrap_err();
        let message = error.mistake.text().english();
        assert_eq!(error.span.of(&source), underlined, "{body}: {message}");
        assert!(message.contains(words), "{body}: {message}");
    }
}

#[test]
fn a_declared_name_and_a_comment_are_not_taken_for_a_habit() {
    for source in [
        "var fin\nfin = = 1",
        "var a\n# si alors //\na = = 1",
        "var a\ncall math.rand(a",
    ] {
        assert!(
            matches!(*attempt(source).unwrap_err().mistake, Mistake::Unexpected { .. }),
            "{source}"
        );
    }
}

#[test]
fn an_index_or_a_constant_takes_first_elements_whatever_the_sizes() {
    let words = |source: &str| attempt(source).unwrap().bytecode;
    let mixed = words("const K = [1, 2] + [1, 2, 3] var a[3] var b a[-(b + a[1:2])] = K");
    assert_eq!(mixed, words("var a[3] var b a[-(b + a[1])] = 2"));
}

#[test]
fn nesting_is_refused_before_it_exhausts_the_stack() {
    let shapes = [
        ("a = ", "(", "1", ")"),
        ("a = ", "[", "1", "]"),
        ("a = ", "- ", "a", ""),
        ("a = ", "a[", "0", "]"),
    ];
    let blocks = [
        ("a = ", "1 + ", "1", ""),
        ("", "if a == 1 then ", "a = 2", " end"),
        ("", "while a == 1 do ", "a++", " end"),
    ];
    for (start, open, middle, close) in shapes.into_iter().chain(blocks) {
        let nested = |depth| {
            attempt(&format!(
                "var a {start}{}{middle}{}",
                open.repeat(depth),
                close.repeat(depth)
            ))
        };
        assert!(nested(MAX_NESTING - 2).is_ok(), "{open}");
        assert_eq!(*nested(50_000).unwrap_err().mistake, Mistake::TooDeep, "{open}");
    }
}

#[test]
fn vectors_that_multiply_the_work_are_refused() {
    let source = format!(
        "var a[250] var b[250] if 1 == 0 then {} end",
        "a = b + b ".repeat(50_000)
    );
    assert_eq!(*attempt(&source).unwrap_err().mistake, Mistake::FarTooLong(1534));
}
