"""The lesson conventions that nbval cannot check. docs/contributing.md describes them."""

import ast
import re

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import coursekit as ck
from coursekit.explorers.saving import WIDGET_MIME_TYPE
from tests.support.lessons import (
    LESSON_NUMBERS,
    LESSONS,
    ROOT,
    find_answers,
    find_details,
    find_python_blocks,
    get_code_cells,
    get_function_name,
    get_question_kind,
    get_solutions,
    get_tags,
    is_correct_answer,
    read_lesson,
    run_lesson,
)
from tests.support.prose import find_unsupported_numbers
from tools.refresh_notebooks import JUPYTER_KEY_BY_TAG, NOTEBOOK_METADATA, refresh_notebook

each_lesson = pytest.mark.parametrize("number", LESSON_NUMBERS)
each_lesson_with_exercises = pytest.mark.parametrize("number", LESSON_NUMBERS[1:])
TEACHERS_PAGE = (ROOT / "docs" / "teachers.md").read_text(encoding="utf-8")
CODE_TAGS = {"slider", "exercise", "editable", "needs-sklearn", "worked-solution"}
ALLOWED_TAGS = {
    "code": CODE_TAGS | JUPYTER_KEY_BY_TAG.keys(),
    "markdown": {"jupyter-only", "worked-solution"},
}
# Shorter alt text can name a figure but cannot describe it.
MIN_ALT_TEXT_LENGTH = 41
# A statement with fewer operations, such as `a - b`, is too common to count as a copy.
MIN_COPIED_OPERATIONS = 3


def get_markdown(number):
    cells = read_lesson(number).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def normalize_expression(expression):
    """Dump the AST of `expression`, with variables numbered in order of first appearance."""
    indices = {}

    def replace_name(match):
        if match[1] in ("np", "ck"):
            return match[0]
        return indices.setdefault(match[1], str(len(indices)))

    return re.sub(r"Name\(id='(\w+)'", replace_name, ast.dump(expression))


def find_copied_statements(solution, cells):
    """Return the statements of `solution` that are visible in `cells`, up to variable names."""
    visible_sources = []
    for cell in cells:
        if cell.cell_type == "markdown":
            expanded_text = re.sub(r"(?s)<details>.*?</details>", "", cell.source)
            visible_sources += find_python_blocks(expanded_text)
        elif "hide-input" not in get_tags(cell):
            visible_sources.append(cell.source)
    visible_expressions = {
        normalize_expression(node)
        for source in visible_sources
        for node in ast.walk(ast.parse(source))
    }
    operation = ast.BinOp | ast.Call | ast.Compare | ast.Subscript
    return [
        ast.unparse(statement)
        for statement in ast.walk(ast.parse(solution))
        if isinstance(statement, ast.Assign | ast.Return | ast.Expr)
        and sum(isinstance(n, operation) for n in ast.walk(statement)) >= MIN_COPIED_OPERATIONS
        and normalize_expression(statement.value) in visible_expressions
    ]


@each_lesson
def test_cells_were_executed_in_order_with_no_nbval_exemption(number):
    cells = get_code_cells(number)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for cell in read_lesson(number).cells:
        assert not re.search("NBVAL|PYTEST_VALIDATE", cell.source)
        assert get_tags(cell) <= ALLOWED_TAGS[cell.cell_type]


@each_lesson
def test_metadata_is_normalized_and_outputs_have_no_errors_or_widgets(number):
    assert read_lesson(number).metadata == NOTEBOOK_METADATA
    for cell in get_code_cells(number):
        expected = {key: True for tag, key in JUPYTER_KEY_BY_TAG.items() if tag in get_tags(cell)}
        assert cell.metadata.get("jupyter", {}) == expected
        for output in cell.outputs:
            assert output.get("name") != "stderr" and output.output_type != "error"
            assert WIDGET_MIME_TYPE not in output.get("data", {})


@each_lesson
def test_figures_have_alt_text_and_explorers_have_slider_tag(number):
    for cell in get_code_cells(number):
        has_figure = any("image/png" in output.get("data", {}) for output in cell.outputs)
        alt_text = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
        assert has_figure == (len(alt_text) >= MIN_ALT_TEXT_LENGTH), cell.source
        assert ("explorer(" in cell.source) == ("slider" in get_tags(cell)), cell.source


@each_lesson
def test_numbers_in_text_are_supported_by_code_or_outputs(number):
    messages = find_unsupported_numbers(read_lesson(number))
    assert not messages, "\n\n".join(messages)


@each_lesson
def test_links_target_lessons_and_include_next_lesson(number):
    targets = set(re.findall(r"\]\(([^)]*)\)", get_markdown(number)))
    assert targets <= {path.name for path in LESSONS}
    assert {path.name for path in LESSONS[int(number) + 1 :][:1]} <= targets


@each_lesson
def test_duration_matches_teachers_page_and_course_map(number):
    minutes = re.search(r"Takes about (\d+) minutes", get_markdown(number))[1]
    assert re.search(rf"\| {number} [^|]* \| {minutes} \|", TEACHERS_PAGE)
    if number != "00":
        assert re.search(rf"\[{number} · .* {minutes} minutes \|", get_markdown("00"))


@each_lesson_with_exercises
def test_optional_sections_are_exactly_those_after_recap(number):
    main_path, _, optional_part = get_markdown(number).partition("## Recap")
    assert "## Optional" not in main_path
    assert not re.findall(r"(?m)^## (?!Optional: ).*", optional_part)


@each_lesson_with_exercises
def test_lesson_has_predict_judge_and_two_exercises(number):
    assert {"Predict", "Judge"} <= {get_question_kind(cell) for cell in read_lesson(number).cells}
    assert len(get_solutions(number)) >= 2


@each_lesson
def test_question_has_lettered_answers_with_exactly_one_correct(number):
    for cell in filter(get_question_kind, read_lesson(number).cells):
        summaries, explanations = zip(*find_answers(cell), strict=True)
        assert "".join(summary[0] for summary in summaries) in ("AB", "ABC", "ABCD"), cell.source
        assert sum(map(is_correct_answer, explanations)) == 1, cell.source


def test_correct_answer_is_not_predictable_from_letter_or_length():
    questions = [
        find_answers(cell)
        for number in LESSON_NUMBERS
        for cell in read_lesson(number).cells
        if get_question_kind(cell)
    ]
    correct = [
        next(summary for summary, explanation in answers if is_correct_answer(explanation))
        for answers in questions
    ]
    longest = [max((summary for summary, _ in answers), key=len) for answers in questions]
    assert np.mean(np.array(correct) == longest) <= 0.5
    assert max(np.mean([summary[0] == letter for summary in correct]) for letter in "ABCD") <= 0.5


@each_lesson
def test_predict_result_and_explanation_are_collapsed(number):
    cells = read_lesson(number).cells
    for index, question in enumerate(cells):
        if get_question_kind(question) == "Predict":
            remaining_cells = iter(cells[index:])
            result = next(cell for cell in remaining_cells if cell.get("outputs"))
            explanation = next(cell for cell in remaining_cells if cell.cell_type == "markdown")
            assert "hide-output" in get_tags(result), question.source
            assert explanation.source.startswith("<details><summary>What happened"), question.source


@each_lesson
def test_first_line_of_collapsed_content_is_comment_or_fixed_heading(number):
    """JupyterLab displays the first line of a collapsed input or output."""
    for cell in get_code_cells(number):
        if "hide-input" in get_tags(cell):
            assert cell.source.startswith("# "), cell.source
        if "hide-output" in get_tags(cell):
            output_text = cell.outputs[0].get("text") or cell.outputs[0].data["text/plain"]
            heading = output_text.splitlines()[0]
            assert heading in ("<Figure>", "<Slider>") or f'"{heading}' in cell.source, heading


@each_lesson_with_exercises
def test_exercise_has_stub_check_hint_and_solution(number):
    cells = read_lesson(number).cells
    stub_indices = {
        get_function_name(cell.source): index
        for index, cell in enumerate(cells)
        if "exercise" in get_tags(cell)
    }
    assert list(stub_indices) == list(get_solutions(number))
    for name, index in stub_indices.items():
        stub, check_cell, hint_cell = cells[index : index + 3]
        assert stub.source.endswith("return ...")
        assert stub.source.splitlines()[0] in get_solutions(number)[name]
        assert check_cell.source == f"ck.check({name})"
        [output] = check_cell.outputs
        assert output.text.startswith("Not started yet.")
        assert [summary for summary, _ in find_details(hint_cell)][:2] == ["Hint", "Solution"]


@pytest.mark.slow
@each_lesson_with_exercises
def test_solutions_pass_check_after_whole_lesson_has_run(number):
    for name, solution in get_solutions(number).items():
        assert ck.check(run_lesson(number)[name])
        assert sum(f"def {name}(" in cell.source for cell in get_code_cells(number)) == 1, solution


@each_lesson_with_exercises
def test_no_solution_statement_is_visible(number):
    solutions = "\n".join(get_solutions(number).values())
    assert find_copied_statements(solutions, read_lesson(number).cells) == []


def test_find_copied_statements_ignores_variable_names_and_collapsed_cells():
    solution, source = "return np.mean((a - b) ** 2)", "np.mean((minutes - line) ** 2) / 2"
    block = f"```python\n{source}\n```"
    for cell in new_code_cell(source), new_markdown_cell(block):
        assert find_copied_statements(solution, [cell]) == [solution]
    collapsed_cells = [
        new_code_cell(source, metadata={"tags": ["hide-input"]}),
        new_markdown_cell(f"<details>{block}</details>"),
    ]
    assert find_copied_statements(solution, collapsed_cells) == []


@pytest.mark.slow
def test_refresh_notebook_derives_metadata_and_is_idempotent(tmp_path):
    path = tmp_path / "01_lesson.ipynb"
    tagged = new_code_cell("print(1)", metadata={"tags": ["hide-output"]})
    untagged = new_code_cell("print(2)", metadata={"jupyter": {"source_hidden": True}})
    nbformat.write(new_notebook(cells=[tagged, untagged]), path)
    assert refresh_notebook(path)
    assert not refresh_notebook(path)
    tagged, untagged = nbformat.read(path, as_version=4).cells
    assert tagged.metadata.jupyter == {"outputs_hidden": True}
    assert untagged.metadata == {"slideshow": {"slide_type": "-"}}


def test_headings_cited_by_teachers_page_exist():
    citations = re.findall(r'\| Lesson (\d\d), (?:stopping at )?"(.*?)"', TEACHERS_PAGE)
    assert citations
    for number, heading in citations:
        assert f"## {heading}\n" in f"{get_markdown(number)}\n"


def test_teachers_assignment_script_gives_each_learner_three_causes(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    [script] = [block for block in find_python_blocks(TEACHERS_PAGE) if "ck.mystery(" in block]
    exec(script, {})
    answer_key = re.findall(r"(\w+)-(\d)\.csv ([^:]*):", capsys.readouterr().out)
    assert len({(learner, cause) for learner, _, cause in answer_key}) == 9
    for learner, file_number, cause in answer_key:
        x, _ = ck.read_columns(f"{learner}-{file_number}.csv", "x", "y")
        assert len(x) == 60 and f"| {cause} |" in TEACHERS_PAGE
