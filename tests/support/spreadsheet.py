"""Evaluating spreadsheet formulas in LibreOffice, as if typed in a given locale."""

import csv
import shutil
import subprocess

from tests.support.dependencies import require_dependency

LANGUAGE_IDS = {"en-US": 1033, "de-DE": 1031}
SETTINGS = """<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale" oor:op="fuse"><value>{locale}</value></prop>
</item>
</oor:items>"""
TIMEOUT_SECONDS = 180


def evaluate_formulas(rows, locale, directory):
    """Return the displayed result for each (text typed in A2, formula typed beside it)."""
    require_dependency(shutil.which("soffice"), "LibreOffice is not installed")
    settings = directory / "profile" / "user" / "registrymodifications.xcu"
    settings.parent.mkdir(parents=True)
    settings.write_text(SETTINGS.format(locale=locale), encoding="utf-8")
    with (directory / "sheet.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter="\t").writerows(
            # Column C formats the result as a number, whatever format column B inherits from A.
            (cell, formula.replace("A2", f"A{line}"), f'=B{line}&""')
            for line, (cell, formula) in enumerate(rows, start=1)
        )
    # Tab-separated UTF-8, detecting dates and percentages, and evaluating formulas.
    options = f"9,34,76,1,,{LANGUAGE_IDS[locale]},false,true,false,false,false,0,true"
    command = ["soffice", f"-env:UserInstallation={(directory / 'profile').as_uri()}", "--headless"]
    command += [f"--infilter=CSV:{options}"]
    command += ["--convert-to", "csv:Text - txt - csv (StarCalc):9,34,76"]
    command += ["--outdir", "output", "sheet.csv"]
    subprocess.run(command, cwd=directory, check=True, capture_output=True, timeout=TIMEOUT_SECONDS)
    with (directory / "output" / "sheet.csv").open(newline="", encoding="utf-8") as file:
        return [row[2] for row in csv.reader(file, delimiter="\t")]
