from random import Random

import mwparserfromhell
import pytest

from benchmarks.templates import fuzz
from benchmarks.templates.mediawiki import MediaWiki, has_mediawiki
from natkey_dagster.templates import brackets, parsing
from natkey_dagster.templates.tags import mark_tags

PAGES = {
    "Template:Show": "<{{{1|one}}}><{{{name|}}}><{{{2}}}>",
    "Template:Alias": "#REDIRECT [[Template:Show]]",
    "Template:Parts": "a<noinclude>b</noinclude><includeonly>c</includeonly>",
    "Template:Only": "a<onlyinclude>b</onlyinclude>c<onlyinclude>d</onlyinclude>",
    "Lakes": "lead\n== Deep ==\nx<section begin=top/>{{show|2=}}<section end=top/>y\n== End ==\nz",
}
TEXTS = {
    "{{show| a |name= b |2=c}}": "< a ><b><c>",
    "{{ Template : alias |[[a|b]]}}": "<[[a|b]]><><{{{2}}}>",
    "{{parts}} {{only}}": "ac bd",
    "{{#lst:Lakes|top}} {{#lsth:Lakes|end}} {{#lsth:Lakes}}": "<one><><> z lead",
    "{{#lstx:Lakes|top|-}}": "lead == Deep == x-y == End == z",
    "{{#switch: 02 |1=a|2|3=b|c}} {{#switch:x|#default=d|y=e}}": "b d",
    "{{#ifexist:Template:Show|y|n}}{{#ifexist:Template:None|y|n}}": "yn",
    "{{#iferror:{{#expr:1/0}}|bad|good}} {{#expr:2.675 round 2}} {{#expr:7 mod -4}}": "bad 2.68 3",
    "{{#time:j F Y|2001-02-30}} {{#time:xrY|1999}}": "2 March 2001 MCMXCIX",
    "{{CURRENTYEAR}} {{#time:Y-m-d|yesterday}} {{PAGENAME}}": "2024 2024-05-05 Rivers",
    "{{formatnum:-1234567.5 m}} {{padleft:7|3}} {{plural:2|a|b}}": "−1,234,567.5 m 007 b",
    "{{#tag:nowiki|{{!}}{{lc:A}}}}{{#tag:ref|{{gone}}}}": "|a",
    "{{show|<nowiki>|</nowiki><ref>a|b</ref>|<!-- | -->}}": "<|><><>",
}


@pytest.mark.parametrize(("text", "shown"), TEXTS.items())
def test_what_calls_show(wiki, text, shown):
    own = wiki(PAGES)
    assert own.run(text) == shown
    assert not own.fallbacks


def test_a_wiki_has_its_own_names_and_numbers(wiki):
    pages = {
        "Template:Zahl": "#WEITERLEITUNG [[Vorlage:Z]]",
        "Template:Z": "{{ZAHLENFORMAT:{{{1}}}}}",
    }
    german = wiki(pages, "de", {10: "Vorlage"})
    assert german.run("{{Vorlage:zahl|1234.5}} {{SEITENNAME}} {{#time:F}}") == "1.234,5 Rivers Mai"


def test_a_cached_call_still_follows_its_page_and_time(wiki):
    own = wiki(Here="{{PAGENAME}} {{CURRENTYEAR}}", Outer="({{{1}}})")
    assert own.run("{{outer|{{here}}}}", "A", 10**9) == "(A 2001)"
    assert own.run("{{outer|{{here}}}}", "B", 2 * 10**9) == "(B 2033)"
    assert own.run("{{outer|{{here}}}}", "A", 10**9) == "(A 2001)"
    assert own.looked_up == {"Template:Here", "Template:Outer"}


def test_both_parsers_make_the_same_tree(monkeypatch):
    parsed, parse = [], mwparserfromhell.parse
    monkeypatch.setattr(
        mwparserfromhell,
        "parse",
        lambda text, **options: parsed.append(1) or parse(text, **options),
    )
    random = Random(0)
    for _ in range(1000):
        text = mark_tags(fuzz.wikitext(random, 2, 3), is_transcluded=True)
        assert parsing.parse_template(text) == brackets.parse(text), text
    assert len(parsed) > 200


@pytest.mark.skipif(not has_mediawiki(), reason="needs MediaWiki with php-luasandbox")
def test_random_templates_agree_with_mediawiki(tmp_path):
    found, compared = fuzz.disagreements(MediaWiki(tmp_path / "wiki"), *fuzz.cases(1, 200))
    assert found == []
    assert compared > 700
