"""Each lesson's solutions pass the check, and no small change to one of them does."""

import ast
import copy
import functools
import re

import numpy as np
import pytest

import coursekit as ck
from coursekit.exercises.registry import EXERCISES
from tests.support.lessons import LESSON_NUMBERS, get_solutions

LESSON_BY_EXERCISE = {name: number for number in LESSON_NUMBERS for name in get_solutions(number)}
each_exercise = pytest.mark.parametrize("name", LESSON_BY_EXERCISE)

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
}
SIMILAR_ATTRIBUTES = {
    "mean": ["sum", "median", "max"],
    "sum": ["mean"],
    "std": ["var", "mean"],
    "var": ["std"],
    "min": ["max", "mean"],
    "max": ["min", "mean"],
    "argmin": ["argmax", "min"],
    "maximum": ["minimum"],
    "sqrt": ["abs"],
    "log": ["log10", "abs"],
    "exp": ["abs"],
    "simplest_good_degree": ["best_degree"],
}
UNUSED_PARAMETERS = {"train_errors"}  # parameters that a correct answer ignores


def list_mutations(node, parameters):
    """Return the nodes that a mistake could substitute for `node`."""
    match node:
        case ast.operator() | ast.cmpop():
            return [other() for other in OPERATORS.get(type(node), [])]
        case ast.Constant(value=int(value)) if not isinstance(value, bool):
            return [ast.Constant(value + 1), ast.Constant(value - 1)]
        case ast.Name(id=name, ctx=ast.Load()) if name in parameters:
            return [ast.Name(other, ast.Load()) for other in parameters if other != name]
        case ast.Attribute(value=value, attr=name):
            return [
                ast.Attribute(value, other, ast.Load())
                for other in SIMILAR_ATTRIBUTES.get(name, [])
            ]
        case ast.Call(func=ast.Name(id="len")):
            return [ast.Constant(count) for count in (4, 5, 6)]
        case ast.BinOp(left=left, right=right):
            return [left, right]
    return []


class NodeReplacer(ast.NodeTransformer):
    """Replaces the node at `index` in the order of `iterate_nodes`."""

    def __init__(self, index, new):
        self.remaining, self.new = index, new

    def visit(self, node):
        self.remaining -= 1
        return self.new if self.remaining == -1 else self.generic_visit(node)


def iterate_nodes(node):
    yield node
    for child in ast.iter_child_nodes(node):
        yield from iterate_nodes(child)


def generate_mutants(source, parameters):
    for index, node in enumerate(iterate_nodes(ast.parse(source))):
        for new in list_mutations(node, parameters):
            yield ast.unparse(NodeReplacer(index, copy.deepcopy(new)).visit(ast.parse(source)))


def normalise_source(source):
    """Arrays often have the same length, so measuring another one is no mistake."""
    return re.sub(r"len\(\w+\)", "len()", ast.unparse(ast.parse(source)))


def load_answer(name, source=""):
    """The solution, or this source in its index, among the lesson's other solutions."""
    namespace = {"np": np, "ck": ck}
    exec("\n".join([*get_solutions(LESSON_BY_EXERCISE[name]).values(), source]), namespace)
    return namespace[name]


def test_lessons_contain_every_exercise():
    assert LESSON_BY_EXERCISE.keys() == EXERCISES.keys()


@each_exercise
def test_check_accepts_solution_without_lesson_data(name):
    assert ck.check(load_answer(name))


@each_exercise
@pytest.mark.slow
def test_check_rejects_every_mutant_of_solution(name):
    source = get_solutions(LESSON_BY_EXERCISE[name])[name]
    mutants = {
        m
        for m in generate_mutants(source, EXERCISES[name].parameters)
        if normalise_source(m) != normalise_source(source)
    }
    passed = [mutant for mutant in mutants if ck.check(load_answer(name, mutant))]
    assert mutants and not passed, "\n\n".join(passed)


@each_exercise
@pytest.mark.slow
def test_check_rejects_solution_with_hard_coded_argument(name):
    """An answer fails if it has one case's value built in, in place of a parameter."""
    solution, exercise = load_answer(name), EXERCISES[name]
    for index, parameter in enumerate(exercise.parameters):
        for fixed in (case[index] for case in exercise.cases[:2]):

            @functools.wraps(solution)
            def answer(*case, index=index, fixed=fixed):
                return solution(*case[:index], copy.deepcopy(fixed), *case[index + 1 :])

            assert bool(ck.check(answer)) == (parameter in UNUSED_PARAMETERS), parameter
