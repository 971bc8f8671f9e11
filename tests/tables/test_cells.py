import pytest

from natkey_dagster.tables.dialect import Dialect
from natkey_dagster.tables.table import Item, Markup
from natkey_dagster.tables.wikitext.cells import render_cell

USES, ELM = Item("a", "Red oak#Uses"), Item("Elm", "Elm")
TEXTS = {
    "[[oak]]s, [[Elm (tree)|elms]], [[:Category:Ash]][[Category:Fir]]": "oaks, elms, Category:Ash",
    "[https://example.org An oak] [https://example.org] [not one]": "An oak [not one]",
    "l'''orme''": "l'orme",
    "''''oak''''": "'oak'",
    "oak<br>elm<BR />ash<div>fir</div>m<sup>2</sup>": "oak elm ash fir m2",
    "1 < 2 > 0 <unknown>": "1 < 2 > 0 <unknown>",
    "&amp;lt; 1&nbsp;m &#x42; &notes; &copy": "&lt; 1 m B &notes; &copy",
    "\n* oak\n** elm\n; ash : fir\n----\n== yew ==": "oak elm ash fir yew",
    "* oak": "* oak",
    "<nowiki>''[[oak]]''</nowiki> [<nowiki/>[elm]]": "''[[oak]]'' [[elm]]",
    "<math>a_{b}|c</math>": "a_{b}|c",
    'oak<ref name="a"/> elm<ref>x</ref>': "oak elm",
    '<b><span style="display:none">a<span>b</span>c</span>oak</b>': "oak",
    'oak<span style="display:none">never closed': "oak",
    "[[File:a.jpg|thumb|200px|An [[oak]] in May]]": "An oak in May",
    "[[File:a.svg|20px|Closed]]": "Closed",
    "[[Datei:a.ogg|links]] [[Файл:b.svg|20пкс]] [[ファイル:c.png]] дуб[[Категория:Д]]": "дуб",
    "oak[[de:Eiche]]": "oak",
    "\u200fאלון\u200e Ei&shy;che": "אלון Eiche",
    "&#xD800;&#57143; &#x10337;": "&#xD800;&#57143; 𐌷",
    'oak<sup class="noprint Inline-Template">[<i>[[WP:V|dubious]]</i>]</sup>': "oak",
    "oak<sup>&#91;''[[Wikipedia:Verifiability|when?]]''&#93;</sup>, m<sup>[[2]]</sup>": "oak, m2",
    '<span class="x sr-only">tree </span><span class="reference-tree">oak</span>': "oak",
    "-{zh-tw:橡樹; zh-cn:橡树;}- -{榆}-树 -{R|zh:杉}-": "橡树 榆树 zh:杉",
    "-{H|zh-cn:甲;zh-tw:乙}-[[松|-{A|松=>zh-tw:鬆}-]]-{}-": "松",
    "-{sr-ec:храст; sr-el:-{hrast}-}- -{a: b}- <nowiki>-{c}-</nowiki>": "храст a: b -{c}-",
}


@pytest.mark.parametrize(("wikitext", "text"), TEXTS.items())
def test_visible_text(wikitext, text):
    assert render_cell(wikitext, Dialect.of())[0] == text


@pytest.mark.parametrize(
    ("wikitext", "markup"),
    [
        ("plain", None),
        ("'''[[red oak|Oak]]'''", Markup(links=("Red oak",), bold=3)),
        ("[[red_oak#Uses|a]] and [[Elm]]", Markup(("Red oak", "Elm"), anchors=(USES, ELM))),
        ("'''''ab''' cd'' <small>efg</small>", Markup(bold=2, italic=5, other_style=3)),
        ("{{NOR}}", Markup(links=("Norway",), images=1, templates=1)),
    ],
)
def test_markup(wikitext, markup):
    assert render_cell(wikitext, Dialect.of())[1] == markup


def test_a_wiki_names_its_own_namespaces():
    dialect = Dialect.of("xx", {6: "Pikto", 10: "Mallo", 14: "Klaso"})
    assert render_cell("[[Pikto:a.ogg|9px]] {{Mallo:a}}[[klaso:B]]", dialect)[0] == "{{A}}"


def test_variant_markup_is_text_in_a_language_without_variants():
    assert render_cell("-{oak}-", Dialect.of("de"))[0] == "-{oak}-"
