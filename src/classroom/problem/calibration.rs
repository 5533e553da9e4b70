//! The catalogue: why a calibration is refused.

use super::{CatalogueEntry, robots};
use crate::message::text;
use crate::robots::estimation::{CalibrationError, Implausible};

pub fn entry(error: &CalibrationError) -> CatalogueEntry {
    match error {
        CalibrationError::Robot(error) => robots::unusable(error),
        CalibrationError::Interrupted => CatalogueEntry::new(
            "no_answer",
            text!(
                en: "the robot stopped answering, or lost its program",
                fr: "le robot a cessé de répondre, ou a perdu son programme",
                de: "der Roboter antwortet nicht mehr oder hat sein Programm verloren",
            ),
            text!(
                en: "Check its cable and its battery, put it back on its start mark, and try again.",
                fr: "Vérifiez son câble et sa batterie, reposez-le sur son repère de départ et réessayez.",
                de: "Prüfen Sie Kabel und Akku, stellen Sie ihn auf die Startmarkierung und versuchen Sie es erneut.",
            ),
        ),
        CalibrationError::Implausible(Implausible::NoPaper) => CatalogueEntry::new(
            "no_paper",
            text!(
                en: "the ground sensors see almost no light: the robot is not standing on white paper",
                fr: "les capteurs de sol ne voient presque pas de lumière : le robot n’est pas sur du papier blanc",
                de: "die Bodensensoren sehen fast kein Licht: Der Roboter steht nicht auf weißem Papier",
            ),
            text!(
                en: "Stand the drawer on its start mark on the printed sheet, and try again.",
                fr: "Posez le dessinateur sur son repère de départ, sur la feuille imprimée, et réessayez.",
                de: "Stellen Sie den Zeichner auf die Startmarkierung des Blattes und versuchen Sie es erneut.",
            ),
        ),
        CalibrationError::Implausible(Implausible::InvisibleInk { white, black }) => CatalogueEntry::new(
            "invisible_ink",
            text!(
                en: "the lines read {black:.0} against {white:.0} for paper: infrared cannot see this ink, or the robot is not on the grid",
                fr: "les lignes donnent {black:.0}, contre {white:.0} pour le papier : l’infrarouge ne voit pas cette encre, ou le robot n’est pas sur la grille",
                de: "die Linien ergeben {black:.0}, das Papier {white:.0}: Infrarot sieht diese Tinte nicht, oder der Roboter steht nicht auf dem Gitter",
            ),
            text!(
                en: "Check that the drawer is on its start mark. Print the sheet with a laser printer or a photocopier: infrared sees through many inkjet inks.",
                fr: "Vérifiez que le dessinateur est sur son repère de départ. Imprimez au laser ou à la photocopieuse : l’infrarouge traverse bien des encres d’imprimante à jet d’encre.",
                de: "Prüfen Sie, ob der Zeichner auf der Startmarkierung steht. Drucken Sie mit Laserdrucker oder Kopierer: Infrarot sieht durch viele Tinten hindurch.",
            ),
        ),
        CalibrationError::Implausible(Implausible::ScaledPrint(scale)) => {
            let percent = scale * 100.0;
            CatalogueEntry::new(
                "scaled_print",
                text!(
                    en: "the sheet seems to be printed at {percent:.0} % of its size",
                    fr: "la feuille semble imprimée à {percent:.0} % de sa taille",
                    de: "das Blatt scheint in {percent:.0} % seiner Größe gedruckt zu sein",
                ),
                text!(
                    en: "Print the sheet again at actual size, without \"fit to page\". Its bar must be 100 mm long.",
                    fr: "Réimprimez en taille réelle, sans « ajuster à la page ». La barre doit mesurer 100 mm.",
                    de: "Drucken Sie es in Originalgröße neu, ohne „An Seite anpassen“. Der Balken muss 100 mm lang sein.",
                ),
            )
        }
        CalibrationError::Implausible(Implausible::OffItsMark) => CatalogueEntry::new(
            "off_its_mark",
            text!(
                en: "the lines are not where they should be: the robot was off its start mark, was lifted or held back by its cable, or the print is scaled",
                fr: "les lignes ne sont pas à leur place : le robot n’était pas sur son repère de départ, a été soulevé ou retenu par son câble, ou la feuille n’est pas à l’échelle",
                de: "die Linien sind nicht, wo sie sein sollten: Der Roboter stand nicht auf der Startmarkierung, wurde angehoben oder vom Kabel gebremst, oder der Druck ist skaliert",
            ),
            text!(
                en: "Stand the drawer in its outline with its pen hole over the white ring, check that the sheet's bar is 100 mm long, and try again. Hold its cable slack.",
                fr: "Posez le dessinateur dans son contour, son trou sur l’anneau blanc, vérifiez que la barre mesure 100 mm et réessayez. Tenez son câble détendu.",
                de: "Stellen Sie den Zeichner in seinen Umriss, das Stiftloch über den weißen Ring, prüfen Sie den 100-mm-Balken und versuchen Sie es erneut. Halten Sie sein Kabel locker.",
            ),
        ),
    }
}
