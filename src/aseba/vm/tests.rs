use proptest::prelude::*;

use super::test_vm::TestVm;
use super::*;
use crate::aseba::message::Fault;
use crate::testing::seeded_cases;

fn result(source: &str) -> Vec<i16> {
    let mut bench = TestVm::of_source(source);
    assert_eq!(bench.start(), Pause::Finished);
    bench.array("r").to_vec()
}

#[test]
fn arithmetic_wraps_at_16_bits() {
    assert_eq!(
        result("var a = 32767 var r[] = [a + 1, a * 3, -a / 10, -a % 10]"),
        [-32768, 32765, -3276, -7]
    );
}

#[test]
fn when_fires_only_as_its_condition_becomes_true() {
    assert_eq!(
        result("var r = 0 var i for i in 0:9 do when i % 5 > 1 do r++ end end"),
        [2]
    );
}

#[test]
fn trigonometry_stays_close_to_the_truth() {
    for angle in i16::MIN..=i16::MAX {
        let (sin, cos) = (f64::from(angle) * std::f64::consts::PI / 32768.0).sin_cos();
        assert!(
            (f64::from(trigonometry::sin(angle)) - sin * 32767.0).abs() < 3.0,
            "sin {angle}"
        );
        let found = trigonometry::atan2((sin * 30000.0) as i16, (cos * 30000.0) as i16);
        assert!(found.wrapping_sub(angle).abs() < 40, "atan2 gave {found} for {angle}");
    }
}

#[test]
fn a_deque_wraps_around_its_array() {
    let source =
        "var q[5] var r[2] call deque.push_back(q, [1, 2]) call deque.push_front(q, 3) call deque.pop_front(q, r)";
    assert_eq!(result(source), [3, 1]);
}

#[test]
fn faults_halt_the_vm_and_name_their_cause() {
    for (source, fault) in [
        ("var a = 0 a = 1 / a", Fault::DivisionByZero),
        (
            "var a[2] var i = -1 a[i] = 1",
            Fault::OutOfBounds { size: 2, index: -1 },
        ),
        ("var q[4] var a call deque.pop_back(q, a)", Fault::DequeOutOfBounds),
    ] {
        let mut bench = TestVm::of_source(source);
        assert_eq!(bench.start(), Pause::Fault(fault));
        assert!(bench.vm.halted);
    }
}

proptest! {
    #![proptest_config(seeded_cases(3000))]

    #[test]
    fn any_bytecode_ends_or_faults_within_its_budget(
        arguments in prop::collection::vec(0..700u16, 0..12),
        code in prop::collection::vec(prop_oneof![0xC000..0xC040u16, any::<u16>()], 1..20),
        memory in prop::collection::vec(prop_oneof![-3..12i16, any::<i16>()], 640),
    ) {
        let mut bench = TestVm::of_source("");
        let pushes = arguments.iter().map(|value| op::SMALL_NUMBER | value);
        let program: Vec<u16> = [3, op::INIT_EVENT, 3].into_iter().chain(pushes).chain(code).collect();
        bench.vm.bytecode_mut()[..program.len()].copy_from_slice(&program);
        bench.vm.memory.copy_from_slice(&memory);
        bench.vm.begin(op::INIT_EVENT);
        let (steps, pause) = bench.vm.run(500, &mut bench.outputs);
        prop_assert!(steps <= 500);
        prop_assert_eq!(matches!(pause, Pause::Fault(_)), bench.vm.halted);
    }

    #[test]
    fn a_translation_does_just_what_the_plain_loop_does(
        code in prop::collection::vec(statement(), 1..25),
        damage in prop::collection::vec(any::<(usize, u16)>(), 0..2),
        memory in prop::collection::vec(prop_oneof![4 => -2..6i16, 1 => any::<i16>()], 640),
        limits in prop::collection::vec(1..80u32, 1..12),
    ) {
        let mut program: Vec<u16> = [3, op::INIT_EVENT, 3].into_iter().chain(code.concat()).collect();
        for (place, word) in damage {
            let place = 3 + place % (program.len() - 3);
            program[place] = word;
        }
        let [plain, translated] = [false, true].map(|is_translated| {
            let mut bench = TestVm::of_source("");
            bench.vm.bytecode_mut()[..program.len()].copy_from_slice(&program);
            bench.vm.memory.copy_from_slice(&memory);
            if is_translated {
                bench.vm.translate();
            }
            let mut states = Vec::new();
            for limit in &limits {
                if !bench.vm.in_handler {
                    bench.vm.begin(op::INIT_EVENT);
                }
                let outcome = bench.vm.run(*limit, &mut bench.outputs);
                states.push((outcome, bench.vm.pc(), bench.vm.memory.to_vec(), bench.vm.bytecode()[..program.len()].to_vec()));
            }
            states
        });
        prop_assert!(plain == translated, "{program:04X?}");
    }
}

fn expression() -> impl Strategy<Value = Vec<u16>> {
    let leaf = prop_oneof![
        (0..8u16).prop_map(|address| vec![op::LOAD | address]),
        (-2..6i16).prop_map(|number| vec![op::SMALL_NUMBER | number as u16 & op::OPERAND]),
        any::<u16>().prop_map(|number| vec![op::LARGE_NUMBER, number]),
    ];
    leaf.prop_recursive(3, 8, 2, |inner| {
        prop_oneof![
            4 => (inner.clone(), inner.clone(), 0..18u16).prop_map(|(left, right, code)| [left, right, vec![op::BINARY | code]].concat()),
            1 => (inner.clone(), 0..3u16).prop_map(|(value, code)| [value, vec![op::UNARY | code]].concat()),
            1 => inner.prop_map(|index| [index, vec![op::LOAD_INDEXED | 2, 600]].concat()),
        ]
    })
}

/// Generates bytecode for a native call in which one argument is computed while others are already on the stack. The
/// arguments need not be valid for the function.
fn native_call() -> impl Strategy<Value = Vec<u16>> {
    (0..30u16, expression(), 0..7u16).prop_map(|(id, value, address)| {
        let [length, variable, temporary] = [1, address, 7].map(|number| op::SMALL_NUMBER | number);
        let rest = vec![op::STORE | 7, temporary, variable, op::CALL_NATIVE | id];
        [vec![length, variable, variable], value, rest].concat()
    })
}

fn statement() -> impl Strategy<Value = Vec<u16>> {
    let branch = (expression(), expression(), 0..18u16, any::<bool>(), -9..12i16);
    prop_oneof![
        6 => (expression(), 0..8u16).prop_map(|(value, address)| [value, vec![op::STORE | address]].concat()),
        1 => (expression(), expression()).prop_map(|(value, index)| [value, index, vec![op::STORE_INDEXED | 2, 600]].concat()),
        2 => branch.prop_map(|(left, right, code, is_when, distance)| {
            [left, right, vec![op::BRANCH | code | if is_when { op::ON_EDGE } else { 0 }, distance as u16]].concat()
        }),
        1 => (-9..9i16).prop_map(|distance| vec![op::JUMP | distance as u16 & op::OPERAND]),
        1 => expression(),
        2 => (3..40u16).prop_map(|address| vec![op::CALL_SUB | address]),
        1 => Just(vec![op::RETURN]),
        2 => native_call(),
    ]
}
