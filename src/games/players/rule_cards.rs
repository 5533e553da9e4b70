//! Rule cards, and the Aseba source that is generated from them. Pupils read that source, so it favours clarity over
//! brevity.

use serde::{Deserialize, Serialize};

use crate::message::{Language, Text, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Card {
    Win,
    Block,
    Fork,
    StopFork,
    Centre,
    OppositeCorner,
    Corner,
    Side,
    Anywhere,
}

pub struct CardProgram {
    pub source: String,
    /// Each card, with the number of the last line of its code in `source`.
    last_lines: Vec<(Card, usize)>,
    first_line: usize,
}

const LINES: &str = "var lines[24] = [0,1,2, 3,4,5, 6,7,8,  0,3,6, 1,4,7, 2,5,8,  0,4,8, 2,4,6]
var who
var threats
var gap
var line
var place
";

const COUNT_THREATS: &str = "sub count_threats
	threats = 0
	for line in 0:21 step 3 do
		if board[lines[line]] + board[lines[line + 1]] + board[lines[line + 2]] == 2 * who then
			threats++
			for place in 0:2 do
				if board[lines[line + place]] == 0 then
					gap = lines[line + place]
				end
			end
		end
	end
";

const FIND_FORK: &str = "sub find_fork
	fork = -1
	for trial in 0:8 do
		if board[trial] == 0 then
			board[trial] = who
			callsub count_threats
			board[trial] = 0
			if threats >= 2 then
				fork = trial
				return
			end
		end
	end
	return
";

const TEST_SAFETY: &str = "sub test_safety
	safe = 0
	who = 1
	callsub count_threats
	who = -1
	if threats > 0 then
		trial = gap
		board[trial] = -1
		callsub count_threats
		board[trial] = 0
		if threats < 2 then
			safe = 1
		end
	else
		callsub find_fork
		if fork == -1 then
			safe = 1
		end
	end
";

const STOP_FORK: &str = "who = -1
callsub find_fork
if fork >= 0 then
	for i in 0:8 do
		if board[i] == 0 then
			board[i] = 1
			callsub test_safety
			board[i] = 0
			if safe == 1 then
				cell = i
				return
			end
		end
	end
end
";

impl Card {
    fn title(self) -> Text {
        match self {
            Self::Win => text!("cards.comment.win"),
            Self::Block => text!("cards.comment.block"),
            Self::Fork => text!("cards.comment.fork"),
            Self::StopFork => text!("cards.comment.stop_fork"),
            Self::Centre => text!("cards.comment.centre"),
            Self::OppositeCorner => text!("cards.comment.opposite_corner"),
            Self::Corner => text!("cards.comment.corner"),
            Self::Side => text!("cards.comment.side"),
            Self::Anywhere => text!("cards.comment.anywhere"),
        }
    }

    fn code(self) -> String {
        let complete_a_line =
            |who| format!("who = {who}\ncallsub count_threats\nif threats > 0 then\n\tcell = gap\n\treturn\nend\n");
        let first_of = |range, condition, cell| {
            format!("for i in {range} do\n\tif {condition} then\n\t\tcell = {cell}\n\t\treturn\n\tend\nend\n")
        };
        match self {
            Self::Win => complete_a_line(1),
            Self::Block => complete_a_line(-1),
            Self::Fork => "who = 1\ncallsub find_fork\nif fork >= 0 then\n\tcell = fork\n\treturn\nend\n".to_owned(),
            Self::StopFork => STOP_FORK.to_owned(),
            Self::Centre => "if board[4] == 0 then\n\tcell = 4\n\treturn\nend\n".to_owned(),
            Self::OppositeCorner => first_of(
                "0:3",
                "board[corners[i]] == 0 and board[8 - corners[i]] == -1",
                "corners[i]",
            ),
            Self::Corner => first_of("0:3", "board[corners[i]] == 0", "corners[i]"),
            Self::Side => first_of("1:7 step 2", "board[i] == 0", "i"),
            Self::Anywhere => first_of("0:8", "board[i] == 0", "i"),
        }
    }
}

impl CardProgram {
    /// Generates the Aseba program that tries `cards` in order, with its comments in `language`.
    pub fn new(cards: &[Card], language: Language) -> Self {
        let has = |wanted: &[Card]| cards.iter().any(|card| wanted.contains(card));
        let stops_forks = has(&[Card::StopFork]);
        let finds_forks = stops_forks || has(&[Card::Fork]);
        let counts_threats = finds_forks || has(&[Card::Win, Card::Block]);
        let comment = |words: Text| format!("# {}\n", words.get(language).replace('\n', "\n# "));

        let mut source = comment(text!("cards.comment.header"));
        let declarations = [
            (true, "var i\n"),
            (
                has(&[Card::Corner, Card::OppositeCorner]),
                "var corners[4] = [0, 2, 6, 8]\n",
            ),
            (counts_threats, LINES),
            (finds_forks, "var fork\nvar trial\n"),
            (stops_forks, "var safe\n"),
        ];
        source.extend(
            declarations
                .into_iter()
                .filter(|(is_needed, _)| *is_needed)
                .map(|(_, code)| code),
        );
        source += "\ncell = -1\n";
        let first_line = source.lines().count() + 1;

        let mut last_lines = Vec::new();
        for (number, card) in (1..).zip(cards) {
            source += &format!("\n# {number}. {}\n{}", card.title().get(language), card.code());
            last_lines.push((*card, source.lines().count()));
        }

        let subs = [
            (counts_threats, COUNT_THREATS, text!("cards.comment.threats")),
            (finds_forks, FIND_FORK, text!("cards.comment.find_fork")),
            (stops_forks, TEST_SAFETY, text!("cards.comment.safe")),
        ];
        for (_, code, purpose) in subs.into_iter().filter(|(is_needed, ..)| *is_needed) {
            source += &format!("\n{}{code}", comment(purpose));
        }
        Self {
            source,
            last_lines,
            first_line,
        }
    }

    pub fn card_at(&self, line: usize) -> Option<Card> {
        let found = self
            .last_lines
            .iter()
            .find(|(_, last)| (self.first_line..=*last).contains(&line));
        found.map(|(card, _)| *card)
    }
}
