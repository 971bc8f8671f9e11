import random
from contextlib import suppress

import pytest

from natkey_dagster.errors import InputError
from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.wikitext.cells import render_cell
from natkey_dagster.tables.wikitext.page import read_wikitext
from natkey_dagster.templates.rules.call import Call, NotRenderedError
from natkey_dagster.templates.rules.rules import rules_of

TEXTS = {
    "{{CHN}}": "China",
    "{{GBR}}, {{flagIOC|GBR}}": "United Kingdom, Great Britain",
    "{{BRN}}, {{flagIOCmedalist|Ute|BRN|2016 Summer}}": "Brunei, Ute Bahrain",
    "{{flagIOC|ROC|2022 Winter}}": "Russian Olympic Committee",
    "{{flagIOCteam|ROC|1960 Summer}}": "Republic of China (ROC)",
    "{{flagicon|GER}} Ute": "Ute",
    "{{Flag_icon|GER}}": "Germany",
    "{{flagathlete|[[Ute Berg]]|GER}}": "Ute Berg (GER)",
    "{{sortname|Ute|Berg|Ute Berg (rower)}}": "Ute Berg",
    "{{sort|0042|{{nowrap|1=a = [[b|c]]}}}}": "a = c",
    "{{dts|1999|3|04}}": "March 4, 1999",
    "{{dts|format=dmy|1999-03-04}}": "4 March 1999",
    "{{nbay|1984}} {{nhly|1999}} {{nbay|1984|end}}": "1984–85 1999–2000 1985",
    "{{dts|Mar 1999}}": "Mar 1999",
    "{{dts|4|3|1999}}": "4 March 1999",
    "{{death date and age|2000|1|1|1950|2|2}}": "January 1, 2000 (aged 49)",
    "{{nts|1234567.25}}": "1,234,567.25",
    "{{convert|10|km|mi}}": "10 kilometres (6.2 mi)",
    "{{convert|324|m}}": "324 metres (1,063 ft)",
    "{{convert|6|ft|2|in|m|abbr=on}}": "6 ft 2 in (1.88 m)",
    "{{cvt|-40|C}}": "−40 °C (−40 °F)",
    "{{cvt|100|-|200|m|ft|0}}": "100–200 m (328–656 ft)",
    "{{coord|1|2|S|3|4|E|type:city}}": "1°2′S 3°4′E",
    "{{#expr: -(1 + 2) * 3 - 1/8 round 2}}, {{#expr: 6/3}}": "-9.13, 2",
    "{{#expr: 1/0}} {{#expr: 2 > 1}}": "{{#expr:1/0}} 1",
    "{{rnd|2469/2|0}}, {{round|2|2}}": "1,235, 2.00",
    "{{ordinal|22}} {{ordinal|112}} {{MONTHNAME|03}}": "22nd 112th March",
    "{{ayd|2000|2|29|2001|3|2}}; {{ayd|2000|1|1|2000|1|3}}": "1 year, 1 day; 2 days",
    "{{birth date|year=1999|month=3|day=4}}": "March 4, 1999",
    "{{jct|state=OR|I|5}}, {{Fb team Ayr}}": "I-5, Ayr",
    "{{winpct|3|1}}": ".750",
    "{{nom}} {{yes|Mostly}}": "Nominated Mostly",
    "{{lang-sv|ek}}{{efn|A note.}}{{citation needed|date=May}}": "Swedish: ek",
    "{{ushr|Utah|2|X}}; {{ushr|Utah|AL}}": "Utah 2; Utah's at-large congressional district",
    "{{ushr|Utah|2|2nd}} {{ushr|Utah|2|Q}}": "2nd {{Ushr|Utah|2|Q}}",
    "{{flag+link|Forests of|NOR}} {{flag|Italy|1861|size=9px}}": "Norway Italy",
    "{{ord|Oak}} {{flag|Peru|motto=Oak}}": "{{Ord|Oak}} {{Flag|Peru|motto=Oak}}",
    "{{nowrap|a|b}} {{dts|1999|3|4|12}}": "{{Nowrap|a|b}} {{Dts|1999|3|4|12}}",
    "{{duration|m=5|s=9}} {{duration|12:00}} {{duration|2|3|4}}": "5:09 12:00 2:03:04",
    "{{coord|1.5|-2.25|format=dms|display=title,inline}}": "1°30′N 2°15′W",
    "{{winpct|3|13}} {{pct|1|8}} {{pct|1|3|1}}": ".188 13% 33.3%",
    "{{some}} {{n/a}} {{good}} {{NA}}": "Some — {{Good}} {{NA}}",
    "{{val|-1.5|0.2|e=3|u=m}}, {{val|1.25|(4)}}": "(−1.5±0.2)×103 m, 1.25(4)",
    "{{HMS|Oak|1912}}, {{HMS|Oak|1912|2}}": "HMS Oak (1912), Oak",
    "{{date|1999-03-04}}, {{date|4 March 1999|iso}}": "4 March 1999, 1999-03-04",
    "{{cvt|50|PD/km2}}, {{cvt|1.83|m}}": "50/km2 (130/sq mi), 1.83 m (6 ft 0 in)",
    "{{convert|8|km|mi|order=flip|sigfig=3}}": "4.97 miles (8 km)",
    "{{convert|3|furlong|m}}": "{{Convert|3|furlong|m}}",
    "{{#if: | a | b=c}} {{#switch: y | x=1 | y | z=2 | 3}} {{{1|default}}}": "b=c 2 default",
    "{{age|1990|1|1}}": "{{Age|1990|1|1}}",
    "{{ tree_code | 7 |z=1|empty=| a = [[b|c]] }}": "{{Tree code|7|a=c|z=1}}",
}


@pytest.mark.parametrize(("wikitext", "text"), TEXTS.items())
def test_template_text(wikitext, text):
    assert render_cell(wikitext, Dialect.of())[0] == text


def test_a_template_may_fill_several_cells(table):
    assert table("| Ayr\n{{WDL|8|3|4|1}}").rows == [["Ayr", "8", "3", "4", "1", "37.50"]]


def test_an_unknown_unit_shifts_no_cell(table):
    (row,) = table("| {{convert|3|furlong|disp=table}} || z").rows
    assert row == ["3", "{{Convert|3|furlong}}", "z"]


def test_no_rule_that_shows_text_drops_an_unknown_argument():
    for name, rule in rules_of(None).by_name.items():
        call = Call({"0": name, "1": "2", "2": "3", "novel": "Oak"}, "", {})
        with suppress(NotRenderedError):
            text = rule.show(call)
            assert "Oak" in text or text.strip() in ("", "|-", "|}") or ":" in name, name


def test_a_row_or_table_keeps_an_unknown_argument_beside_its_cells(tables):
    squad, tracks = tables(
        "{{Fs start|motto=Up}}\n{{Fs player|no=1|name=Ola|height=2 m}}\n{{Fs end}}\n"
        "{{Track listing|title1=Ebb|length1=1:00|title2=Flod|lenght2=2:00}}"
    )
    assert (squad.caption, squad.rows) == (
        "{{…|motto=Up}}",
        [["1", "", "", "Ola {{…|height=2 m}}"]],
    )
    assert (tracks.rows[-1][0], len(tracks.entity_rows)) == ("{{…|lenght2=2:00}}", 2)


def test_numbers_follow_the_language():
    assert render_cell("{{formatnum:12345.5}}", Dialect.of("de"))[0] == "12.345,5"


def test_the_built_in_rules_are_english():
    page = "{{ordinal|3}} {{NOR}} {{#if:x|{{=}}}}"
    assert render_cell(page, Dialect.of("en-GB"))[0] == "3rd Norway ="
    assert render_cell(page, Dialect.of("pt"))[0] == "{{Ordinal|3}} {{NOR}} ="


def test_an_unknown_template_stays_in_its_cell(table):
    assert table("! {{x|a!!b||\n|c}} !! d\n|-\n| 1 || 2").header == [["{{X|a!!b|||c}}", "d"]]


def test_every_built_in_rule_copes_with_any_arguments():
    dice = random.Random(0)
    names = (
        "1 1 2 2 3 3 4 5 6 ² 1850 format disp abbr sigfig df m gold_A win_A team1 w for estimate"
    )
    values = [
        "",
        "0",
        "1",
        "12",
        "-3",
        "1.5",
        "9" * 18,
        "²",
        "m",
        "ft",
        "N",
        "dms",
        "2001-02",
        "a b",
    ]
    for name, rule in {
        rule: (name, rule) for name, rule in rules_of(None).by_name.items()
    }.values():
        for count in [0, *range(12)] * 3:
            given = {key: dice.choice(values) for key in dice.sample(names.split(), count)}
            with suppress(NotRenderedError):
                assert "${" not in rule.show(Call({"0": name, **given}, "", {})), name


@pytest.mark.parametrize(
    ("page", "header", "rows", "totals"),
    [
        (
            "{{Fs start}}\n{{Fs player|no=1|nat=NOR|pos=GK|name=[[Ola]]}}\n{{Fs mid}}\n"
            "{{Fs player|no=9|nat=SWE|pos=FW|name=Nils|other=captain}}\n{{Fs end}}",
            ["No.", "Pos.", "Nation", "Player"],
            [["1", "GK", "NOR", "Ola"], ["9", "FW", "SWE", "Nils (captain)"]],
            [],
        ),
        (
            "{{Track listing\n|title1=Ebb|length1=1:00\n|title10={{lang|sv|Flod}}|writer10=Nils"
            "|length10=2:00\n|title2=|total_length=3:00\n|}}",
            ["No.", "Title", "Writer(s)", "Length"],
            [
                ["1.", '"Ebb"', "", "1:00"],
                ["10.", '"Flod"', "Nils", "2:00"],
                ["Total length:"] * 3 + ["3:00"],
            ],
            [2],
        ),
        (
            "{{Episode table|overall=|title=|director=|episodes=\n"
            "{{Episode list|EpisodeNumber=1|Title=Ebb|DirectedBy=|ShortSummary=It goes.}}\n}}",
            ["No.", "Title", "Directed by"],
            [["1", '"Ebb"', ""]],
            [],
        ),
        (
            "{{Election box begin no change|title=Ward}}\n{{Election box candidate with party link"
            " no change|party=Green Party (X)|candidate=Ola|votes=9|percentage=90}}\n"
            "{{Election box turnout no change|votes=10|percentage=5}}\n{{Election box end}}",
            ["Party", "Party", "Candidate", "Votes", "%"],
            [["", "Green", "Ola", "9", "90"], ["Turnout", "Turnout", "Turnout", "10", "5"]],
            [1],
        ),
        (
            "{|\n! Chart !! Peak\n{{singlechart|Norway|3|song=Ebb}}\n|-\n| Mine || 1\n|}",
            ["Chart", "Peak"],
            [["Norway", "3"], ["Mine", "1"]],
            [],
        ),
    ],
)
def test_row_templates_make_tables(tables, page, header, rows, totals):
    (table,) = tables(f"Before.\n{page}\nAfter.")
    assert (table.header, table.rows, table.total_rows) == ([header], rows, totals)
    assert (table.line, table.text_after) == (2, "After.")


def test_users_extend_and_override_the_rules(tmp_path, monkeypatch):
    path = tmp_path / "rules.toml"
    path.write_text(
        '[templates]\n"baum anfang" = "{|\\n! Art !! Land"\n"baum ende" = "|}"\nyes = "Ja"\n'
        'baum = "|-\\n| ${art|1}<? (${alter})?> || ${land:country}"\n[countries]\nD = "Deutschland"'
    )
    monkeypatch.setenv("NATKEY_TEMPLATES", str(path))
    page = "{{Baum Anfang}}\n{{Baum|Eiche|land=D}}\n{{Baum|art={{yes}}|alter=9}}\n{{Baum Ende}}"
    (table,) = read_wikitext(page, Dialect.of())
    assert table.rows == [["Eiche", "Deutschland"], ["Ja (9)", ""]]


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("[templates", "line 1|end of document"),
        ("[other]", r"expected \[templates\]"),
        ("[templates]\na = 1", "must be a string"),
        ('[templates]\na = "<?x"', r"'a', \?> is missing"),
        ('[templates]\na = "${1:eval}"', "the functions are"),
    ],
)
def test_faulty_rules_name_their_file_and_cause(tmp_path, rules, cause):
    (tmp_path / "bad.toml").write_text(rules)
    with pytest.raises(InputError, match=f"bad.toml.*({cause})"):
        render_cell("a", Dialect.of(templates=tmp_path / "bad.toml"))


BUILT = {
    "{{Medals table|team=Land|gold_NOR=2|bronze_NOR=1|silver_X=4|name_X=Mixed|host_note=a}}": (
        "Rank,Land,Gold,Silver,Bronze,Total;1,Norway,2,0,1,3;2,Mixed,0,4,0,4;"
        "Totals (2 entries),Totals (2 entries),2,4,1,7"
    ),
    "{{#invoke: sports table |main|team_order=AYR, ELY\n|win_AYR=2|loss_AYR=0|gf_AYR=5|ga_AYR=1"
    "|name_AYR=[[Ayr FC|Ayr]]\n|win_ELY=|loss_ELY=2|gf_ELY=1|ga_ELY=5|res_col_header=Q}}": (
        "Pos,Team,Pld,W,D,L,GF,GA,GD,Pts;1,Ayr,2,2,0,0,5,1,+4,6;2,ELY,2,0,0,2,1,5,−4,0"
    ),
    "{{#invoke:Episode table|main|overall=|title=|episodes=\n"
    "{{#invoke:Episode list|sublist|Tides|EpisodeNumber=1|Title=Ebb}}\n}}": ('No.,Title;1,"Ebb"'),
    "{{Series overview|link1=#One|episodes1=6|start1=May|end1=June|episodes2=8|released2=July}}": (
        "Season,Season,Episodes,Episodes,Originally aired,Originally aired;"
        "Season,Season,Episodes,Episodes,First aired,Last aired;,1,6,6,May,June;,2,8,8,July,July"
    ),
    "{{Election results|party1=Oak|votes1=1200|seats1=3|party2=Elm|votes2=80}}": (
        "Party,Votes,Seats;Oak,1,200,3;Elm,80,"
    ),
    "{{Historical populations|type=UK|1801|950|1811|1200|1821|\n|}}": (
        "Year,Pop.,±%;1801,950,—;1811,1,200,+26.3%;1821,,—"
    ),
    "{{US Census population|1850=|1860=75|1860n=a|1870=90|estyear=1875|estimate=99}}": (
        "Census,Pop.,Note,%±;1860,75,a,—;1870,90,,20.0%;1875 (est.),99,,10.0%"
    ),
}


@pytest.mark.parametrize(("page", "grid"), BUILT.items())
def test_one_call_builds_a_table(tables, page, grid):
    (table,) = tables(f"Before.\n{page}\nAfter.")
    assert ";".join(map(",".join, table.header + table.rows)) == grid


def test_a_module_reads_as_its_template():
    page = "{{#invoke:flag|country|NOR}} {{#invoke:flag||Peru}} {{#invoke:flag|wave|NOR}}"
    assert render_cell(page, Dialect.of())[0] == "Norway Peru {{#invoke:flag|wave|NOR}}"


def test_an_episode_in_parts_has_a_row_for_each(table):
    found = table(
        "! No. !! Title !! Director !! Date\n{{Episode list|NumParts=2|EpisodeNumber_1=8"
        "|EpisodeNumber_2=9|Title=Ebb|DirectedBy=Ola|OriginalAirDate_1=May|OriginalAirDate_2=June}}"
    )
    assert found.rows == [["8", '"Ebb"', "Ola", "May"], ["9", '"Ebb"', "Ola", "June"]]


@pytest.mark.parametrize(
    ("call", "cells"),
    [
        ("{{change|2000|1500}}", ["2,000", "1,500", "−25.00%"]),
        ("{{change|2000|1600|invert=on|dec=0}}", ["2,000", "1,600", "+25%"]),
        ("{{change||7}}", ["", "7", "NA"]),
        ("{{change|4|5|disp=out}}", ["+25.00%"]),
        ("{{Full party name with color|Oak Party (Ayr)}}", ["", "Oak Party"]),
        ("{{party color cell|Oak Party}}", [""]),
        ('scope="row" {{Pending film|Ebb}}', ["Ebb †"]),
        ("{{StoryTeleplay|s=Ola|t=Ute}}", ["Story by: Ola Teleplay by: Ute"]),
    ],
)
def test_a_template_fills_its_own_number_of_cells(table, call, cells):
    assert table(f"| a || {call} || z").rows == [["a", *cells, "z"]]


def test_a_party_spans_the_rows_that_it_asks_for(table):
    found = table("| {{Party name with color|Oak|rowspan=2}} || Ola\n|-\n| Ute")
    assert found.rows == [["", "Oak", "Ola"], ["", "Oak", "Ute"]]
