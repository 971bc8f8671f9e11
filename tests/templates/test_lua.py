import pytest

from natkey_dagster.templates import context
from natkey_dagster.templates.lua import patterns

DATA = {
    "Module:Data": "return {list = {'a', 'b'}, year = os.date('%Y')}",
    "Template:Hi": "hi {{{1}}}",
}


def module(body):
    return f"return {{main = function(frame) {body} end, fine = function() return 'fine' end}}"


@pytest.fixture
def lua(wiki):
    return lambda body: wiki(DATA | {"Module:M": module(body)}, Wrap="{{#invoke:M|main|own}}")


RESULTS = {
    "return frame.args[1], frame:getParent().args.k": "ownv",
    "return frame:getParent():getTitle()": "Template:Wrap",
    "for k, v in pairs(frame:getParent().args) do if k == 1 then return v end end": "x",
    "return frame:expandTemplate{title = 'hi', args = {2}}, frame:preprocess('{{{1}}}')": "hi 2own",
    "return pcall(frame.expandTemplate, frame, {title = 'Gone'}) or 'absent'": "absent",
    "return frame:callParserFunction('#if', '', 'a', 'b'), frame:extensionTag('ref', 'c')": "b",
    "return mw.text.unstripNoWiki(frame:preprocess('<nowiki>a</nowiki>')):upper()": "A",
    "for _, v in ipairs(mw.loadData('Module:Data').list) do return v end": "a",
    "return pcall(function() mw.loadData('Module:Data').list[1] = 'z' end) or 'shut'": "shut",
    "return mw.title.getCurrentTitle().text, os.date('%d')": "Rivers06",
    "return mw.title.new('Hi', 10).exists": "true",
    "return mw.ustring.gsub('żółw 12', '%a', {['ó'] = 'o'})": "żołw 124",
    "return string.rep('a ', 900):match('^%s*(.-)%s*$'):len()": "1799",
    "require('strict') return pcall(function() return unknown end) or 'strict'": "strict",
    "return tostring({}), tostring(print or next), os.clock()": "tablefunction0",
}


@pytest.mark.parametrize(("body", "shown"), RESULTS.items())
def test_the_library(lua, body, shown):
    assert lua(body).run("{{wrap|x|k=v}}") == shown


def test_nothing_leads_out_of_the_sandbox(lua):
    names = "io, load, loadstring, dofile, loadfile, getfenv, setfenv, python, newproxy, coroutine"
    more = "collectgarbage, os.execute, os.getenv, debug.sethook, string.dump, ('').dump"
    body = f"return next({{{names}, {more}, package.loadlib, getmetatable('')}}) or 'nothing'"
    assert lua(body).run("{{wrap}}") == "nothing"
    assert lua("return require('io')").run("{{wrap}}") == "{{Wrap}}"


def test_bytecode_is_refused(wiki):
    own = wiki({"Module:M": "\x1bLuaQ"})
    assert own.run("{{#invoke:M|main}}") == "{{#invoke:M|main}}"
    assert own.fallbacks == {("Module:M", "Lua error"): 1}


def test_no_call_leaves_a_trace_for_the_next(lua):
    own = lua(
        "local data = mw.loadData('Module:Data') "
        "local seen = mw.allToString(left, string.left, mw.text.left, data.left, math.random(1e6)) "
        "left, string.left, mw.text.left = 1, 1, 1 rawset(data, 'left', 1) return seen"
    )
    assert own.run("{{wrap|1}}") == own.run("{{wrap|2}}") != "{{Wrap|2}}"


def test_loaded_data_tells_each_caller_what_it_depends_on(lua):
    own = lua("return mw.loadData('Module:Data').year")
    assert [own.run("{{wrap}}", "A", time) for time in (10**9, 2 * 10**9)] == ["2001", "2033"]
    assert own.run("{{wrap|other}}", "A", 2 * 10**9) == "2033"
    assert own.looked_up == {"Template:Wrap", "Module:M", "Module:Data"}


RUNAWAYS = [
    "while true do end",
    "while true do pcall(function() while true do end end) end",
    "xpcall(function() while true do end end, function() while true do end end) return 'out'",
    "local s = 'x' while true do pcall(function() s = s .. s end) end",
    "local t = {} while true do t[#t + 1] = {} end",
    "return ('x'):rep(3e6)",
    "return pcall(string.rep, 'x', 2^31 - 1)",
    "return pcall(table.insert, {}, -2^31 + 1, 0)",
    "return ('a'):rep(60):find(('.-'):rep(30) .. '%d')",
    "return mw.ustring.gsub(('é'):rep(60), ('.-'):rep(30) .. '%d', '')",
    "return frame:preprocess('{{#invoke:M|main}}')",
    "return frame:callParserFunction('#invoke', 'M', 'main')",
    "local function deeper() return 1 + deeper() end return deeper()",
    "local t = {} t[1] = t return mw.text.jsonEncode(t)",
]


@pytest.mark.parametrize("body", RUNAWAYS)
def test_a_runaway_module_is_stopped_and_the_next_call_runs(lua, monkeypatch, body):
    monkeypatch.setattr(context, "MAX_STEPS", 4_000_000)
    monkeypatch.setattr(patterns, "MAX_SECONDS", 0.1)
    own = lua(body)
    assert own.run("{{wrap}} {{#invoke:M|fine}}") == "{{Wrap}} fine"
    assert {reason for _, reason in own.fallbacks} <= {"limit", "Lua error"}
