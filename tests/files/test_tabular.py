import io
import random
import zipfile
from contextlib import suppress

import openpyxl
import pytest

from causelab.app.errors import Refusal
from causelab.app.plumbing import tabular


def read(content):
    data = content.encode() if isinstance(content, str) else content
    return tabular.read_table(io.BytesIO(data), "log", ["time", "event"], {"time_s": "time"})


def workbook(*sheets, formats=()):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cell, shown in dict(formats).items():
            sheet[cell].number_format = shown
    book.save(file := io.BytesIO())
    return file.getvalue()


TABLE = [["Time", "Event"], [1.5, "café"], [2, "b"]]
SAVED = {
    "plain": "time,event\n1.5,café\n2,b\n",
    "mark and line ends": "\ufefftime,event\r\n1.5,café\r\n2,b",
    "old Mac line ends": "time,event\r1.5,café\r2,b\r",
    "semicolons": "sep=;\ntime;event\n1,5;café\n2;b\n",
    "quoted decimal commas": 'time,event\n"1,5",café\n2,b\n',
    "tabs": "time\tevent\n1.5\tcafé\n2\tb\n",
    "case and spaces": ' TIME (s) , "Event"\n 1.5 ,\xa0café \n2, b\n',
    "empty rows and columns": ",time,event,,\n,,,,\n,1.5,café,,\n\n,2,b,,\n,,,,\n",
    "titles": 'Pilot; room 4, "May"\n\ntime,event\n1.5,café\n2,b\n',
    "two files joined": "time,event\n1.5,café\ntime,event\n2,b\n",
    "workbook": workbook(TABLE),
    "workbook with notes": workbook([["Notes"]], [["Pilot"], [], *TABLE]),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_reads_the_same(way):
    rows = read(SAVED[way])
    assert [(row.number("time"), row["event"]) for row in rows] == [(1.5, "café"), (2, "b")]


def test_rows_are_numbered_as_in_a_spreadsheet():
    text = 'Title\n\ntime,event\n1,"two\nlines"\n\n2,b\n'
    sheet = [["Title"], [], ["time", "event"], [1, "two\nlines"], [], [2, "b"]]
    assert [row.line for row in read(text)] == [row.line for row in read(workbook(sheet))] == [4, 6]


def test_a_workbook_s_percentage_reads_as_it_was_typed():
    rows = read(workbook([["time", "event"], [0.41, 0.41]], formats={"B2": "0%", "A2": '0"%"'}))
    assert (rows[0]["time"], rows[0]["event"]) == ("0.41", "41%")


@pytest.mark.parametrize("text", ["time,event\n1.250,a", "time;event\n1,250;a"])
def test_three_decimals_follow_the_table_s_own_mark(text):
    assert read(text)[0].number("time") == 1.25


REFUSED = {
    "is empty": b"\n\n",
    "no column event": "time,what\n1,a\n",
    "two columns named time": "time,event,Time\n1,a,2\n",
    "row 2: there are more cells": "time,event\n1,5,a\n",
    "row 3: a quotation mark": 'time,event\n1,a\n2,"b\n3,c\n',
    "CSV UTF-8": "time,event\n1,café\n".encode("cp1252"),
    "not UTF-8": "time,event\n1,a\n".encode("utf-16-le"),
    "old or encrypted": b"\xd0\xcf\x11\xe0rest",
    "not a workbook": workbook(TABLE)[:500],
    "on the sheets": workbook(TABLE, TABLE),
    "row 2: time is 'nan'": "time,event\nnan,a\n",
    "row 2: time is '1e999'": "time,event\n1e999,a\n",
    "row 2: time is empty": "time,event\n,a\n",
    "could be 1.25 or 1250": "time;event\n1.250;a\n2,5;b\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(Refusal, match=cause):
        read(REFUSED[cause])[0].number("time")


def test_limits_of_size():
    with pytest.raises(Refusal, match="larger than 20 MB"):
        read(b"x" * (tabular.MAX_BYTES + 1))
    with pytest.raises(Refusal, match="more than 200,000 rows"):
        read("time,event\n" + "1,a\n" * (tabular.MAX_ROWS + 1))


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data) + 1)
        junk = chance.choice([b"", b'"', b",", b";", b"\r", b"<", b"9" * 400, chance.randbytes(2)])
        data[at : at + chance.randint(0, 3)] = junk
    return bytes(data)


def damaged_inside(data, chance):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        victim = chance.choice([name for name in old.namelist() if name.startswith("xl/")])
        for name in old.namelist():
            new.writestr(
                name, damaged(old.read(name), chance) if name == victim else old.read(name)
            )
    return out.getvalue()


def test_a_damaged_file_is_read_or_refused():
    chance = random.Random(1)
    texts = [text.encode() for text in SAVED.values() if isinstance(text, str)]
    files = [damaged(chance.choice(texts), chance) for _ in range(2000)]
    files += [harm(SAVED["workbook"], chance) for harm in (damaged, damaged_inside) * 60]
    survivors = 0
    for file in files:
        with suppress(Refusal):
            survivors += all(isinstance(row.number("time"), float) for row in read(file))
    assert 0 < survivors < len(files)
