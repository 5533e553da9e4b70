use super::aseba_script::{MAX_FILE_BYTES, MAX_INSTRUCTIONS, Script};
use super::grade::{GradeStep, GradedPosition, Grader, Interrupted};
use super::hand_in::HandIn;
use super::rule_cards::{Card, CardProgram};
use crate::games::rules::{Cell, Finish};
use crate::message::Language;

const ALL_CARDS: [Card; 9] = [
    Card::Win,
    Card::Block,
    Card::Fork,
    Card::StopFork,
    Card::Centre,
    Card::OppositeCorner,
    Card::Corner,
    Card::Side,
    Card::Anywhere,
];

fn script(source: &str) -> Script {
    Script::of_source("test", source).unwrap()
}

fn of_cards(cards: &[Card]) -> Script {
    script(&CardProgram::new(cards, Language::ENGLISH).source)
}

fn steps(script: &Script) -> [bool; 4] {
    let mut grader = Grader::default();
    let mut ask = |position: &GradedPosition| Ok(script.decide(&position.for_a_script(), position.seed()).cell);
    GradeStep::ALL.map(|step| grader.check(step, &mut ask).unwrap().is_none())
}

fn first_move(source: &str) -> Result<i16, String> {
    let cell = script(source).decide(&[0; 9], 1).into_result();
    cell.map(Cell::xy).map_err(|reason| reason.english())
}

#[test]
fn the_cards_alone_climb_each_step() {
    use Card::{Anywhere, Block, Centre, Corner, Fork, Side, Win};
    assert_eq!(steps(&of_cards(&[])), [false; 4]);
    assert_eq!(steps(&of_cards(&[Centre, Corner])), [false; 4]);
    assert_eq!(steps(&of_cards(&[Anywhere])), [true, false, false, false]);
    assert_eq!(steps(&of_cards(&[Win, Anywhere])), [true, true, false, false]);
    assert_eq!(steps(&of_cards(&[Block, Win, Anywhere])), [true, false, true, false]);
    assert_eq!(
        steps(&of_cards(&[Win, Block, Fork, Centre, Corner, Side])),
        [true, true, true, false]
    );
    assert_eq!(steps(&of_cards(&ALL_CARDS)), [true; 4]);
}

#[test]
fn each_card_compiles_alone_in_each_language_and_is_named_for_its_move() {
    for card in ALL_CARDS {
        for language in Language::all() {
            script(&CardProgram::new(&[card], language).source);
        }
    }
    let program = CardProgram::new(&ALL_CARDS, Language::of_locale("fr").unwrap());
    for (board, card) in [
        ([0; 9], Some(Card::Centre)),
        ([1, 1, 0, -1, -1, 0, 0, 0, 0], Some(Card::Win)),
        ([1, 0, 0, -1, -1, 0, 0, 0, 0], Some(Card::Block)),
        ([-1, 0, 0, 0, 1, 0, 0, 0, -1], Some(Card::StopFork)),
        ([0, 0, 0, 0, -1, 0, 0, 0, 0], Some(Card::Corner)),
    ] {
        let line = script(&program.source).explain(&board, 0).line.unwrap();
        assert_eq!(program.card_at(line), card, "{board:?}");
    }
}

#[test]
fn an_interrupted_grader_asks_about_each_position_once_and_shows_a_real_loss() {
    let player = of_cards(&[Card::Win, Card::Block, Card::Anywhere]);
    let mut grader = Grader::default();
    let mut calls = 0;
    let mut answers = 0;
    let mut ask = |position: &GradedPosition| {
        calls += 1;
        if calls % 7 == 0 {
            return Err(Interrupted);
        }
        answers += 1;
        Ok(player.decide(&position.for_a_script(), 0).cell)
    };
    let failures = GradeStep::ALL.map(|step| {
        std::iter::repeat_with(|| grader.check(step, &mut ask))
            .find_map(Result::ok)
            .unwrap()
    });
    assert_eq!(answers, 4520);
    let [None, None, None, Some(loss)] = failures else {
        panic!("{failures:?}")
    };
    let Some(Finish::Win(winner)) = GradedPosition::of(&loss.position.moves).unwrap().board.finish() else {
        panic!("{loss:?}")
    };
    assert_eq!(winner == crate::games::rules::Mark::Square, loss.did_player_begin());
}

#[test]
fn board_and_cell_may_be_declared_and_variables_are_fresh() {
    assert_eq!(first_move("cell = 4"), Ok(22));
    assert_eq!(first_move("var board[9]\nvar cell = 2\ncell += board[0]"), Ok(31));
    assert_eq!(first_move("# nothing"), Ok(11));
    assert!(Script::of_source("test", "var board[3]").is_err());
    let counting = script("var n\nn++\nwhen n == 1 do cell = n end");
    for _ in 0..2 {
        assert_eq!(counting.decide(&[0; 9], 0).cell.unwrap().xy(), 21);
    }
}

#[test]
fn a_failure_names_its_cause_and_its_line() {
    for (source, words) in [
        ("cell = 9", "from 0 to 8"),
        ("var i = 9\n\ncell = board[i]", "line 3: index 9"),
        ("var zero\ncell = 1 / zero", "line 2: division by zero"),
        ("var i\nwhile i == 0 do cell = 1 end", "line 2: it has not ended"),
    ] {
        let reason = first_move(source).unwrap_err();
        assert!(reason.contains(words), "{reason}");
    }
    assert!(
        script("cell = 0")
            .decide(&[-1; 9], 0)
            .cell
            .unwrap_err()
            .english()
            .contains("taken")
    );
}

#[test]
fn a_script_reaches_no_device_and_native_functions_count_against_its_budget() {
    for source in [
        "motor.left.target = 1",
        "call sd.open(1, cell)",
        "onevent timer0 cell = 1",
    ] {
        assert!(Script::of_source("test", source).is_err(), "{source}");
    }
    let sorting = script("var all[4000]\nwhile cell == 0 do call math.sort(all) end").decide(&[0; 9], 0);
    assert!(sorting.cell.is_err() && sorting.instructions < MAX_INSTRUCTIONS * 12 / 10);
}

#[test]
fn a_program_much_longer_than_a_robots_runs_and_a_longer_one_is_refused() {
    let chain: String = (1..350).map(|n| format!("elseif i == {n} then sum += 1\n")).collect();
    let source =
        format!("var i\nvar sum\nfor i in 0:349 do\nif i == 0 then sum = 0\n{chain}end\nend\ncell = sum - 345");
    assert_eq!(first_move(&source), Ok(22));
    let refusal = |source: &str| Script::of_source("test", source).unwrap_err().message.english();
    assert!(refusal(&"cell = 1\n".repeat(2100)).contains("cut "));
    assert!(refusal(&"#".repeat(MAX_FILE_BYTES + 1)).contains("64 KiB"));
    let copies = format!("var a[2000]\nvar b[2000]\nif 0 == 1 then\n{}end", "a = b\n".repeat(200));
    assert!(refusal(&copies).contains("long"));
}

#[test]
fn the_values_that_a_deque_slides_count_as_work() {
    let cost = |index: i16| {
        let source = format!("var ring[3002]\nvar one[1]\nring[0] = 2000\ncall deque.insert(ring, one, {index})");
        script(&source).decide(&[0; 9], 1).instructions
    };
    assert!(cost(1000) > cost(2000) + 1000);
}

#[test]
fn a_teams_own_comment_does_not_rename_it() {
    let hand_in = HandIn {
        source: "# Team: Ana and Bo\ncell = 4\n".to_owned(),
        ..HandIn::default()
    };
    let read = HandIn::from_file(&hand_in.to_file("Owls"));
    assert_eq!(read, (hand_in, Some("Owls".to_owned())));
}

#[test]
fn only_a_call_of_math_rand_counts_as_chance() {
    assert!(script("call math.rand(cell)").uses_chance());
    assert!(!script("# math.rand\nvar i\ncall math.sqrt(cell, i)").uses_chance());
}

#[test]
fn a_hand_in_comes_back_from_its_file_whatever_the_teams_name() {
    let hand_in = HandIn {
        source: "# Mine: all mine\n".to_owned() + &CardProgram::new(&[Card::Centre], Language::ENGLISH).source,
        cards: Some(vec![Card::Centre]),
        mark: Some("star".parse().unwrap()),
    };
    for name in ["Zoé & Léo", "a\ncell = 9", "*# x"] {
        let file = hand_in.to_file(name);
        assert_eq!(first_move(&file), Ok(22));
        assert_eq!(HandIn::from_file(&file), (hand_in.clone(), Some(name.to_owned())));
        assert_eq!(HandIn::from_file(&file.replace('\n', "\r\n")).0, hand_in);
    }
}
