//! The words of each compiler error, in the three languages, written so that a pupil can act on them.

use super::error::{Expected, Mistake, NameKind, SizeOf};
use super::{MAX_EMITTED, MAX_NESTING};
use crate::message::{Text, text};

impl Mistake {
    pub fn text(&self) -> Text {
        match self {
            Self::StrayCharacter(character) => text!(
                en: "the character {character:?} has no meaning in Aseba",
                fr: "le caractère {character:?} n’a pas de sens en Aseba",
                de: "das Zeichen {character:?} hat in Aseba keine Bedeutung",
            ),
            Self::SpecialSpace(space) => text!(
                en: "this is a non-breaking space, or another special one ({space:?}): type an ordinary space in its place",
                fr: "ceci est une espace insécable ou spéciale ({space:?}) : tapez une espace ordinaire à sa place",
                de: "das ist ein geschütztes oder besonderes Leerzeichen ({space:?}): Tippen Sie stattdessen ein normales",
            ),
            Self::NotUtf8 => text!(
                en: "the file has another encoding than UTF-8, such as ISO-8859-1 or Windows-1252: save it as UTF-8",
                fr: "le fichier n’est pas en UTF-8, mais peut-être en ISO-8859-1 ou Windows-1252 : enregistrez-le en UTF-8",
                de: "die Datei ist nicht in UTF-8, sondern etwa in ISO-8859-1 oder Windows-1252: Speichern Sie sie als UTF-8",
            ),
            Self::EventTooLarge(size) => text!(
                en: "this event has {size} values, but a Thymio emits at most {MAX_EMITTED}: the program may be stopped here",
                fr: "cet événement a {size} valeurs, mais un Thymio en émet au plus {MAX_EMITTED} : le programme peut s’arrêter ici",
                de: "dieses Ereignis hat {size} Werte, ein Thymio sendet höchstens {MAX_EMITTED}: Das Programm kann hier anhalten",
            ),
            Self::OpenComment => text!(
                en: "this comment is never closed with `*#`",
                fr: "ce commentaire n’est jamais fermé par `*#`",
                de: "dieser Kommentar wird nie mit `*#` geschlossen",
            ),
            Self::BadNumber(typed) => text!(
                en: "`{typed}` is not a number: Aseba has whole numbers only, written like 42, 0x2A or 0b101010",
                fr: "`{typed}` n’est pas un nombre : Aseba n’a que des entiers, écrits comme 42, 0x2A ou 0b101010",
                de: "`{typed}` ist keine Zahl: Aseba kennt nur ganze Zahlen wie 42, 0x2A oder 0b101010",
            ),
            Self::NumberTooLarge(typed) => text!(
                en: "`{typed}` does not fit in 16 bits: numbers go from -32768 to 32767",
                fr: "`{typed}` ne tient pas sur 16 bits : les nombres vont de -32768 à 32767",
                de: "`{typed}` passt nicht in 16 Bit: Zahlen gehen von -32768 bis 32767",
            ),
            Self::Unexpected { expected, found } => unexpected(*expected, found.as_deref()),
            Self::OpenBlock(opening) => text!(
                en: "this `{opening}` is never closed with `end`",
                fr: "ce `{opening}` n’est jamais fermé par `end`",
                de: "dieses `{opening}` wird nie mit `end` geschlossen",
            ),
            Self::LateDeclaration => text!(
                en: "declarations belong at the top: first every `const`, then every `var`, then the rest",
                fr: "les déclarations vont en haut : d’abord chaque `const`, puis chaque `var`, puis le reste",
                de: "Deklarationen gehören nach oben: zuerst jedes `const`, dann jedes `var`, dann der Rest",
            ),
            Self::TooDeep => text!(
                en: "this is nested more than {MAX_NESTING} deep",
                fr: "ceci est imbriqué sur plus de {MAX_NESTING} niveaux",
                de: "das ist mehr als {MAX_NESTING} Ebenen tief verschachtelt",
            ),
            Self::Unknown { kind, name, suggestion } => unknown(*kind, name, suggestion.as_deref()),
            Self::Redefined(name) => text!(
                en: "`{name}` is already defined",
                fr: "`{name}` est déjà défini",
                de: "`{name}` ist schon definiert",
            ),
            Self::NotConstant => text!(
                en: "this must be a constant: it cannot depend on a variable",
                fr: "il faut ici une constante, qui ne dépend d’aucune variable",
                de: "hier muss eine Konstante stehen, die von keiner Variablen abhängt",
            ),
            Self::NoSize => text!(
                en: "an array needs a size of at least 1, or values to take its size from",
                fr: "un tableau a besoin d’une taille d’au moins 1, ou de valeurs qui la donnent",
                de: "ein Array braucht eine Größe von mindestens 1 oder Werte, aus denen sie folgt",
            ),
            Self::NotAssignable => text!(
                en: "only a variable can be given a value",
                fr: "seule une variable peut recevoir une valeur",
                de: "nur eine Variable kann einen Wert bekommen",
            ),
            Self::SizesDiffer { left, right } => text!(
                en: "the sizes differ: {left} on the left and {right} on the right",
                fr: "les tailles diffèrent : {left} à gauche et {right} à droite",
                de: "die Größen sind verschieden: links {left} und rechts {right}",
            ),
            Self::WrongSize { what, expected, found } => wrong_size(what, *expected, *found),
            Self::WrongArgumentCount {
                function,
                expected,
                found,
            } => {
                let arguments = Text::plural(
                    *expected,
                    text!(en: "argument", fr: "argument", de: "Argument"),
                    text!(en: "arguments", fr: "arguments", de: "Argumente"),
                );
                text!(arguments;
                    en: "`{function}` takes {expected} {arguments}, not {found}",
                    fr: "`{function}` prend {expected} {arguments}, et non {found}",
                    de: "`{function}` nimmt {expected} {arguments}, nicht {found}",
                )
            }
            Self::OutOfBounds { array, index, size } => {
                let last = size - 1;
                text!(
                    en: "index {index} is outside `{array}`, whose indices go from 0 to {last}",
                    fr: "l’indice {index} est hors de `{array}`, dont les indices vont de 0 à {last}",
                    de: "der Index {index} liegt außerhalb von `{array}`, dessen Indizes von 0 bis {last} gehen",
                )
            }
            Self::BackwardSlice => text!(
                en: "a slice must end at or after its start",
                fr: "une tranche ne peut pas finir avant son début",
                de: "ein Ausschnitt darf nicht vor seinem Anfang enden",
            ),
            Self::ListAsIndex => text!(
                en: "a list of variables cannot be an index",
                fr: "une liste de variables ne peut pas servir d’indice",
                de: "eine Liste von Variablen kann kein Index sein",
            ),
            Self::ExpectedCondition => text!(
                en: "expected a condition such as `x == 1`, but found a number",
                fr: "il faut ici une condition comme `x == 1`, et non un nombre",
                de: "hier gehört eine Bedingung wie `x == 1` hin, keine Zahl",
            ),
            Self::ExpectedNumber => text!(
                en: "expected a number, but found a condition",
                fr: "il faut ici un nombre, et non une condition",
                de: "hier gehört eine Zahl hin, keine Bedingung",
            ),
            Self::DivisionByZero => text!(en: "division by zero", fr: "division par zéro", de: "Division durch null"),
            Self::NoAbsoluteValue => text!(
                en: "-32768 has no absolute value in 16 bits",
                fr: "-32768 n’a pas de valeur absolue sur 16 bits",
                de: "-32768 hat in 16 Bit keinen Betrag",
            ),
            Self::EndlessLoop => text!(
                en: "this loop never ends",
                fr: "cette boucle ne finit jamais",
                de: "diese Schleife endet nie",
            ),
            Self::BackwardLoop => text!(
                en: "this loop's step leads away from its end",
                fr: "le pas de cette boucle l’éloigne de sa fin",
                de: "der Schritt dieser Schleife führt von ihrem Ende weg",
            ),
            Self::TooManyVariables { needed, available } => text!(
                en: "the variables need {needed} words of memory, but the robot has {available}",
                fr: "les variables demandent {needed} mots de mémoire, mais le robot en a {available}",
                de: "die Variablen brauchen {needed} Wörter Speicher, der Roboter hat aber {available}",
            ),
            Self::TooLong {
                needed,
                available,
                largest,
            } => too_long(*needed, *available, largest),
            Self::FarTooLong(available) => text!(
                en: "the program is many times too long for the robot's {available} words of bytecode",
                fr: "le programme est bien trop long pour les {available} mots de bytecode du robot",
                de: "das Programm ist viel zu lang für die {available} Wörter Bytecode des Roboters",
            ),
            Self::StackOverflow(size) => text!(
                en: "this needs more than the robot's stack of {size} words: split long formulas, and do not let a `sub` call itself",
                fr: "ceci dépasse la pile de {size} mots du robot : coupez les longues formules, et ne laissez pas un `sub` s’appeler lui-même",
                de: "das übersteigt den Stapel von {size} Wörtern: Teilen Sie lange Formeln auf, und lassen Sie kein `sub` sich selbst aufrufen",
            ),
        }
    }
}

/// `found` is `None` at the end of the program.
fn unexpected(expected: Expected, found: Option<&str>) -> Text {
    let expected = match expected {
        Expected::Word(word) => Text::verbatim(format_args!("`{word}`")),
        Expected::Either(one, other) => {
            text!(en: "`{one}` or `{other}`", fr: "`{one}` ou `{other}`", de: "`{one}` oder `{other}`")
        }
        Expected::Name => text!(en: "a name", fr: "un nom", de: "ein Name"),
        Expected::Statement => text!(en: "a statement", fr: "une instruction", de: "eine Anweisung"),
        Expected::Value => text!(en: "a value", fr: "une valeur", de: "ein Wert"),
        Expected::Constant => {
            text!(en: "a number or a constant", fr: "un nombre ou une constante", de: "eine Zahl oder Konstante")
        }
        Expected::Comparison => text!(en: "`==` to compare", fr: "`==` pour comparer", de: "`==` zum Vergleichen"),
        Expected::AssignmentOrCall => text!(
            en: "`=`, or `call` before a function's name",
            fr: "`=`, ou `call` devant le nom d’une fonction",
            de: "`=`, oder `call` vor dem Namen einer Funktion",
        ),
    };
    let found = match found {
        Some(word) => Text::verbatim(format_args!("`{word}`")),
        None => text!(en: "the end of the program", fr: "la fin du programme", de: "das Ende des Programms"),
    };
    text!(expected, found;
        en: "expected {expected}, but found {found}",
        fr: "il faut ici {expected}, et non {found}",
        de: "hier gehört {expected} hin, nicht {found}",
    )
}

fn unknown(kind: NameKind, name: &str, suggestion: Option<&str>) -> Text {
    let none = match kind {
        NameKind::Variable => text!(en: "no variable", fr: "aucune variable", de: "keine Variable"),
        NameKind::Function => text!(en: "no function", fr: "aucune fonction", de: "keine Funktion"),
        NameKind::Sub => text!(en: "no sub", fr: "aucun sous-programme", de: "kein Unterprogramm"),
        NameKind::Event => text!(en: "no event", fr: "aucun événement", de: "kein Ereignis"),
        NameKind::UserEvent => text!(en: "no user event", fr: "aucun événement global", de: "kein globales Ereignis"),
    };
    let hint = match suggestion {
        Some(other) => text!(
            en: "; did you mean `{other}`?",
            fr: " ; vouliez-vous dire `{other}` ?",
            de: "; meinen Sie `{other}`?",
        ),
        None => Text::default(),
    };
    text!(none, hint;
        en: "there is {none} named `{name}`{hint}",
        fr: "{none} ne s’appelle `{name}`{hint}",
        de: "es gibt {none} namens `{name}`{hint}",
    )
}

fn wrong_size(what: &SizeOf, expected: usize, found: usize) -> Text {
    let what = match what {
        SizeOf::Name(name) => Text::verbatim(format_args!("`{name}`")),
        SizeOf::Condition => text!(en: "a condition", fr: "une condition", de: "eine Bedingung"),
        SizeOf::Event(name) => text!(en: "the event `{name}`", fr: "l’événement `{name}`", de: "das Ereignis `{name}`"),
        SizeOf::Argument { name, function } => text!(
            en: "here, argument `{name}` of `{function}`",
            fr: "ici, l’argument `{name}` de `{function}`",
            de: "das Argument `{name}` von `{function}`",
        ),
    };
    let values = Text::plural(
        expected,
        text!(en: "value", fr: "valeur", de: "Wert"),
        text!(en: "values", fr: "valeurs", de: "Werte"),
    );
    text!(what, values;
        en: "{what} takes {expected} {values}, but this has {found}",
        fr: "{what} prend {expected} {values}, mais ceci en a {found}",
        de: "{what} nimmt {expected} {values}, hier sind es {found}",
    )
}

fn too_long(needed: usize, available: usize, largest: &[(Option<String>, usize)]) -> Text {
    let excess = needed - available;
    let list = |start: &str| {
        let part = |(name, words): &(Option<String>, usize)| match name {
            Some(name) => format!("`{name}` ({words})"),
            None => format!("{start} ({words})"),
        };
        largest.iter().map(part).collect::<Vec<_>>().join(", ")
    };
    let parts = Text {
        en: list("the start"),
        fr: list("le début"),
        de: list("der Anfang"),
    };
    text!(parts;
        en: "the program needs {needed} words of bytecode, and there is room for {available}: cut {excess}. Its largest parts are {parts}",
        fr: "le programme demande {needed} mots de bytecode, et il y a de la place pour {available} : il faut en retirer {excess}. Ses plus grandes parties sont {parts}",
        de: "das Programm braucht {needed} Wörter Bytecode, Platz ist für {available}: {excess} müssen weg. Die größten Teile sind {parts}",
    )
}
