"""Compares our compiler and VM with Aseba's own, on the robots' programs and on generated ones."""

import conform
import oracle
import pytest
from conftest import ROOT

PROGRAMS = sorted((ROOT / "aseba").rglob("*.aesl"))
each_program = pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: str(path.relative_to(ROOT)))


def by_the_reference(path, firmware=14):
    return oracle.reference().compile(oracle.file_cases(path).values(), oracle.describe(firmware))[0]


@each_program
def test_our_bytecode_behaves_as_the_references(program):
    [(_, model, difference)] = conform.files([program])
    assert "error" not in model
    assert difference is None


@each_program
@pytest.mark.parametrize("firmware", range(9, 15))
def test_both_compilers_fit_it_in_every_firmware(morpion, program, firmware):
    [ours] = morpion("compile", program, "--firmware", firmware)
    theirs = by_the_reference(program, firmware)
    assert len(ours["bytecode"]) <= len(theirs["bytecode"]) <= 1534
    assert ours["variables"] == theirs["variables"]


def test_generated_programs_get_the_same_verdict_and_behaviour():
    results = list(conform.generated(range(500)))
    assert [(seed, difference) for seed, _, difference in results if difference] == []
    assert 250 < sum("error" not in model for _, model, _ in results) < 480


def test_the_comparison_notices_a_changed_instruction(morpion):
    master = ROOT / "aseba/master.aesl"
    [ours] = morpion("compile", master)
    first_instruction = ours["bytecode"][0]
    ours["bytecode"][first_instruction] ^= 1
    assert oracle.differences([ours], [by_the_reference(master)]) != [None]
