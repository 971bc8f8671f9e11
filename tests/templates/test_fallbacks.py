import pytest

NOTE = '<sup class="Inline-Template">[bad]</sup>[[Category:Note errors]]'
FAILING = {
    "Template:Lost": "<b>{{Gone|{{{1}}}}}</b>",
    "Template:Needs": "{{#invoke:Needs|main}}",
    "Module:Needs": "require('Module:Gone')",
    "Template:Broken": "{{#invoke:Broken|main}}",
    "Module:Broken": "return {main = function() return nil .. 'x' end}",
    "Template:Born": "{{#if:{{#property:P569}}|known|unknown}}",
    "Template:Item": "{{#invoke:Item|main}}",
    "Module:Item": "return {main = function() return pcall(mw.wikibase.getEntity) end}",
    "Template:Sum": "{{#expr:{{{1}}} + }}",
    "Template:Scold": '<span class="error">Give a date</span>',
    "Template:Note": NOTE,
    "Template:Loop": "x{{loop}}",
    "Template:Double": "{{{1}}}{{{1}}}",
    "Template:Bomb": "{{double|" * 40 + "x" + "}}" * 40,
}
REASONS = {
    "Gone": "missing",
    "Lost": "missing Template:Gone",
    "Needs": "missing Module:Gone",
    "Broken": "Lua error",
    "Born": "Wikidata",
    "Item": "Wikidata",
    "Sum": "error",
    "Scold": "error",
    "Note": "error",
    "Loop": "limit",
    "Bomb": "limit",
}


@pytest.mark.parametrize(("name", "reason"), REASONS.items())
def test_a_call_that_fails_keeps_its_canonical_text(wiki, name, reason):
    own = wiki(FAILING)
    call = f"{{{{{name.lower()}| 7 |z=|a=2}}}}"
    shown = f"{{{{{name}|7|a=2}}}}"
    assert own.run(f"{call} {{{{double|{call}}}}}") == f"{shown} {shown}{shown}"
    assert own.fallbacks == {(f"Template:{name}", reason): 2}


def test_a_failure_that_no_reader_sees_is_no_failure(wiki):
    own = wiki(FAILING, Safe='{{#iferror:{{broken}}|none}} <b title="{{gone}}">b</b>')
    assert own.run("{{safe}}").startswith("none")


def test_a_value_outlives_a_warning_beside_it(wiki):
    own = wiki(FAILING, Warn=f'7 m{NOTE}<span class="error"></span>')
    assert own.run("{{warn}}").startswith("7 m")


def test_a_module_may_ask_for_the_pages_item_if_it_shows_what_was_written(wiki):
    body = "return {main = function(f) return mw.wikibase.getEntity() or f.args[1] .. '°N' end}"
    assert wiki({"Module:Place": body}).run("{{#invoke:Place|main|56}}") == "56°N"


def test_a_table_outlives_a_failure_in_one_cell(wiki):
    own = wiki(FAILING, Row="|-\n| a || {{broken|1}} || {{scold}} || {{gone}}")
    assert own.run("{{row}}") == "|- | a || {{Broken|1}} || {{Scold}} || {{Gone}}"
    assert len(own.fallbacks) == 3


def test_the_order_is_own_rule_then_wiki_then_built_in_rule(wiki, tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text('[templates]\nmine = "own ${1}"')
    pages = {"Mine": "wiki", "Nowrap": "wiki {{{1}}}", "Small": "{{#invoke:Gone|main}}"}
    own = wiki(language="en", rules=rules, Outer="{{mine|b}}", **pages)
    assert own.run("{{mine|a}}, {{outer}}, {{nowrap|c}}") == "own a, own b, wiki c"
    assert own.run("{{small|d}}") in ("d", "<small>d</small>")
    assert own.fallbacks == {("Template:Small", "missing Module:Gone"): 1}
    assert own.looked_up == {"Template:Small", "Module:Gone"}


def test_one_table_gives_a_runaway_template_only_a_few_tries(wiki):
    own = wiki(FAILING)
    text = own.run(" ".join(f"{{{{bomb|{at}}}}}" for at in range(2000)) + " {{double|a}}")
    assert text.endswith("{{Bomb|1999}} aa")
    assert own.fallbacks == {("Template:Bomb", "limit"): 2000}


def test_calls_nested_too_deep_to_run_fall_back_in_linear_time(wiki):
    own = wiki(Same="{{#if:1|{{{1}}}}}")
    assert "core" in own.run("{{same|" * 90 + "core" + "}}" * 90)
    assert ("Template:Same", "limit") in own.fallbacks
