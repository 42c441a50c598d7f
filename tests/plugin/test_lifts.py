"""A stranger's lift is learned, named in the wrapper, and missed when it is gone."""

from types import SimpleNamespace

import pytest

from schemafilter import InputError, Lift, PluginError, hookimpl, load_plugins, parse_page
from schemafilter.learning.lifting import Lifting
from schemafilter.plugin.lifting import function_of, lifted


def registry_with(*lifts):
    return load_plugins([SimpleNamespace(__name__="mine", register_lifts=hookimpl(lambda: lifts))])


def shout(body, tag="b"):
    for element in body.iter(tag):
        element.text = element.text.upper()
        yield element


def test_lifts_run_in_their_declared_order():
    order = list(registry_with(Lift("z", shout, after=("ruby",), before=("cents",))).lifts)
    assert order.index("ruby") < order.index("z") < order.index("cents") < order.index("tables")
    with pytest.raises(PluginError, match="hook register_lifts: the order is a cycle"):
        registry_with(Lift("z", shout, after=("tables",), before=("ruby",)))


def test_a_lift_is_named_with_the_arguments_that_it_found():
    registry = registry_with(Lift("shout", shout, find=lambda bodies: ["i"]))
    lifting = Lifting([page := parse_page("<b>a</b> <i>b</i>")], registry)
    lifting.lift_all()
    assert list(lifting.changed) == ["shout i"]
    assert lifted(page, ["shout i"], registry=registry).body.text == "a B"
    assert page.body.text == "a b"
    assert function_of("shout i", registry) is shout


def test_a_lift_for_later_is_not_even_looked_up_until_its_sign_is_met():
    page = parse_page("<b>a</b>")
    assert lifted(page, [], ["shout sup"]) is page
    with pytest.raises(InputError, match=r"needs a lift.*no lift 'shout'"):
        lifted(page, [], ["shout b"])


@pytest.mark.parametrize(
    ("lift", "problem"),
    [
        (Lift("x", lambda body: None), "returned None"),
        (Lift("x", lambda body: ["p"]), "returned 'p' among"),
        (Lift("x", shout, find=lambda bodies: ["two words"]), "not a tuple of words"),
    ],
)
def test_a_faulty_lift_is_named(lift, problem):
    with pytest.raises(PluginError, match=f"'mine', hook register_lifts: lift 'x' .*{problem}"):
        Lifting([parse_page("<p>a")], registry_with(lift)).lift_all()
