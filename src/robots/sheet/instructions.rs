//! The words and diagrams round the grid, where no sensor reads.

use kurbo::{Circle, Point, Vec2};

use super::shape::{BLACK, Shape, ring, stroke, text};
use super::{DRAWER_START, MASTER_PLACE, PITCH, Page};
use crate::message::{Language, Text, text};

const LEFT: f64 = -135.0;
const STEP_SIZE: f64 = 4.4;
const LINE_SPACING: f64 = 6.2;
/// The length of the bar that shows whether the print was scaled.
const SCALE_BAR: f64 = 100.0;

pub fn shapes(page: Page, language: Language) -> Vec<Shape> {
    let mut shapes = vec![text(LEFT, 188.0, 14.0, "Morpion")];
    shapes.extend(paragraph(Point::new(LEFT, 177.0), STEP_SIZE, steps().get(language)));
    shapes.extend(scale_bar(Point::new(LEFT, 132.0), language));
    shapes.extend(button_map(Point::new(88.0, 160.0), language));
    shapes.extend(numbers(language));
    shapes.extend(robots_names(language));
    if page == Page::A4Tiles {
        shapes.extend(page_numbers(language));
    }
    shapes
}

fn paragraph(first: Point, size: f64, words: &str) -> Vec<Shape> {
    let spacing = LINE_SPACING * size / STEP_SIZE;
    let line = |(number, line)| text(first.x, first.y - spacing * number as f64, size, line);
    words.lines().enumerate().map(line).collect()
}

fn steps() -> Text {
    text!(
        en: "1. Print at 100 % on a laser printer. Tape the corners down.\n\
             2. Stand the DRAWER in its outline, with its nose on the rounded side.\n\
             3. Its pen hole goes over the white ring. Put the pen in.\n\
             4. Stand the MASTER at the curve, and press its centre button.",
        fr: "1. Imprimez à 100 % au laser. Fixez les coins avec du ruban adhésif.\n\
             2. Posez le DESSINATEUR dans son contour, le nez du côté arrondi.\n\
             3. Son trou va sur l’anneau blanc. Mettez le feutre.\n\
             4. Posez le MAÎTRE contre l’arc, et appuyez sur son bouton central.",
        de: "1. Mit 100 % auf einem Laserdrucker drucken. Die Ecken festkleben.\n\
             2. Den ZEICHNER in seinen Umriss stellen, die Nase zur runden Seite.\n\
             3. Sein Stiftloch gehört über den weißen Ring. Den Stift einsetzen.\n\
             4. Den SPIELLEITER an den Bogen stellen, die mittlere Taste drücken.",
    )
}

fn numbers(language: Language) -> Vec<Shape> {
    let column = text!(en: "column", fr: "colonne", de: "Spalte");
    let row = text!(en: "row", fr: "ligne", de: "Zeile");
    let mut shapes = vec![
        text(-97.0, 104.0, 6.0, column.get(language)),
        text(134.5, 78.5, 3.8, row.get(language)),
    ];
    for (number, offset) in ["1", "2", "3"].into_iter().zip([-PITCH, 0.0, PITCH]) {
        shapes.push(text(offset - 3.3, 104.0, 12.0, number));
        // Above the middle of its row, which on A4 pages is the seam.
        shapes.push(text(135.0, 7.0 - offset, 12.0, number));
    }
    shapes
}

fn robots_names(language: Language) -> Vec<Shape> {
    let master = text!(en: "MASTER", fr: "MAÎTRE", de: "SPIELLEITER");
    let nose = text!(en: "nose at the curve", fr: "le nez contre l’arc", de: "Nase an den Bogen");
    let drawer = text!(en: "DRAWER", fr: "DESSINATEUR", de: "ZEICHNER");
    let pen = text!(en: "pen on the white ring", fr: "feutre sur l’anneau blanc", de: "Stift auf den weißen Ring");
    // It points up between two lines, at the drawer's nose.
    let tip = Point::new(DRAWER_START.position.x - PITCH / 2.0, -166.0);
    let master_x = MASTER_PLACE.position.x - 20.0;
    vec![
        text(master_x, -186.0, 6.5, master.get(language)),
        text(master_x, -193.0, 4.2, nose.get(language)),
        stroke([tip + (-5.0, -6.0), tip, tip + (5.0, -6.0)], 1.4, BLACK),
        stroke([tip, tip + (0.0, -12.0)], 1.4, BLACK),
        text(-108.0, -186.0, 6.5, drawer.get(language)),
        text(-108.0, -193.0, 4.2, pen.get(language)),
    ]
}

fn page_numbers(language: Language) -> Vec<Shape> {
    let first = text!(
        en: "Page 1 of 2. Print single-sided. Lay page 2 below, edge to edge, and tape them on the back.",
        fr: "Page 1 sur 2. Imprimez en recto seul. Posez la page 2 dessous, bord à bord, et collez-les au dos.",
        de: "Seite 1 von 2. Einseitig drucken. Seite 2 Kante an Kante darunter legen und hinten verkleben.",
    );
    let second = text!(
        en: "Page 2 of 2.\nPrint single-sided.",
        fr: "Page 2 sur 2.\nImprimez en recto seul.",
        de: "Seite 2 von 2.\nEinseitig drucken.",
    );
    let mut shapes = vec![text(LEFT, 116.0, 5.0, first.get(language))];
    shapes.extend(paragraph(Point::new(-12.0, -186.0), 5.0, second.get(language)));
    shapes
}

fn scale_bar(left: Point, language: Language) -> Vec<Shape> {
    let tick = |step| left + Vec2::new(f64::from(step) * SCALE_BAR / 10.0, 0.0);
    let mut shapes: Vec<Shape> = (0..=10)
        .map(|step| stroke([tick(step), tick(step) + (0.0, 3.0)], 0.3, BLACK))
        .collect();
    shapes.push(stroke([tick(0), tick(10)], 0.3, BLACK));
    let caption = text!(
        en: "This bar is 100 mm long. If not, print again at actual size.",
        fr: "Cette barre mesure 100 mm. Sinon, réimprimez en taille réelle.",
        de: "Dieser Balken misst 100 mm. Sonst in Originalgröße neu drucken.",
    );
    shapes.push(text(left.x, left.y - 6.0, 4.0, caption.get(language)));
    shapes
}

fn button_map(centre: Point, language: Language) -> Vec<Shape> {
    let mut shapes = vec![ring(Circle::new(centre, 6.0), 0.5, BLACK)];
    for quarter in 0..4 {
        let out = Vec2::from_angle(f64::from(quarter * 90).to_radians());
        let tip = centre + out * 18.0;
        let base = centre + out * 10.0;
        let across = out.turn_90() * 5.0;
        shapes.push(stroke([tip, base + across, base - across, tip], 0.5, BLACK));
    }
    let title = text!(
        en: "Column, OK, then row, OK",
        fr: "Colonne, OK, puis ligne, OK",
        de: "Spalte, OK, dann Zeile, OK",
    );
    let forward = text!(
        en: "hold: the computer plays this side",
        fr: "tenir : l’ordinateur joue ce camp",
        de: "halten: der Computer spielt weiter",
    );
    let backward = text!(en: "back to the column", fr: "retour à la colonne", de: "zurück zur Spalte");
    let label = |dx, dy, size, words: &str| text(centre.x + dx, centre.y + dy, size, words);
    shapes.extend([
        label(-34.0, 32.0, 5.5, title.get(language)),
        label(-31.0, 21.5, 4.2, forward.get(language)),
        label(-3.1, -1.5, 4.2, "OK"),
        label(-27.0, -2.0, 5.5, "–1"),
        label(20.5, -2.0, 5.5, "+1"),
        label(-17.0, -24.5, 4.2, backward.get(language)),
    ]);
    shapes
}
