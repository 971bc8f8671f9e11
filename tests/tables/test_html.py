import pytest

from natkey_dagster.tables.html import read_html

CELL = '<p id="p">oak <span class="a b">elm</span></p>'


def text_of(cell, head=""):
    return next(read_html(f'{head}<div class="wood"><table><tr><td>{cell}</table></div>')).rows[0][
        0
    ]


@pytest.mark.parametrize(
    "sheet",
    [
        "/* } */ .z, .a { color: red; DISPLAY : none }",
        ".wood td #p > span.b { visibility: hidden }",
        ".mw-parser-output .a { display: none }",
        "@import 'x'; @media screen { .a { display: none } }",
        ".a { display: none !important } #p .a { display: inline }",
        ".a { display: none } p:hover .a { display: block }",
    ],
)
def test_what_the_pages_styles_hide_is_left_out(sheet):
    assert text_of(CELL, f"<style>{sheet}</style>") == "oak"


@pytest.mark.parametrize(
    "sheet",
    [
        ".field .a, td > .a, .a.z, .a::before { display: none }",
        "@media print { .a { display: none } } @media (max-width: 9px) { .b { display: none } }",
        ".a.b { display: inline } .a { display: none }",
        ".a { display: none } .a:first-child { display: inline }",
        ".wood { display: none }",
    ],
)
def test_what_they_show_stays(sheet):
    assert text_of(CELL, f"<style>{sheet}</style>") == "oak elm"


@pytest.mark.parametrize(
    "formula",
    [
        '<span class="mwe-math-element"><span style="display:none"><math><mi>r</mi></math></span>'
        '<img alt="{\\displaystyle r^2}"></span>',
        """<span class="mwe-math-element" data-mw='{"body":{"extsrc":"r^2"}}'><img alt=r></span>""",
        '<span class="katex"><math><mi>r</mi><annotation encoding="application/x-tex">r^2'
        "</annotation></math><span>r2</span></span>",
        '<img class="tex" alt="r^2">',
    ],
)
def test_a_formula_beside_text_reads_as_its_source(formula):
    assert text_of(f"area {formula} or less") == "area r^2 or less"


def test_a_picture_made_of_parts_reads_as_its_title():
    assert text_of('<span role="img" title="1/2 stars"><img alt=""><img></span>') == "1/2 stars"


def test_deep_text_and_half_characters_are_read():
    assert text_of("<b>" * 1500 + "oak&#xD800;") == "oak\N{REPLACEMENT CHARACTER}"
