"""A random template, filled with random data, gives the data back."""

import random
from html import escape

import pytest

from sites import learn, records, shell

WORDS = """
    amber birch cedar delta ember fjord grove heron inlet jetty knoll larch moss north oak
    """.split()
ROLES = ["maker", "shade", "origin", "grade", "finish", "season", "series"]
VALUES = [
    lambda rng: " ".join(rng.sample(WORDS, rng.randint(2, 3))).title(),
    lambda rng: f"${rng.randint(1, 900)}.{rng.randint(10, 99)}",
    lambda rng: f"20{rng.randint(10, 25)}-0{rng.randint(1, 9)}-{rng.randint(10, 28)}",
    lambda rng: " ".join(rng.choices(WORDS, k=rng.randint(8, 16))).capitalize() + " & <more>.",
    lambda rng: str(rng.randint(100, 99999)),
]


class Template:
    def __init__(self, rng):
        self.rng = rng
        self.fields = {
            role: (rng.choice(VALUES), rng.choice(["one", "one", "optional", "list"]))
            for role in rng.sample(ROLES, rng.randint(2, 6))
        }
        self.markup = {role: self._markup(role, kind) for role, (_, kind) in self.fields.items()}
        self.outer, self.inner = rng.choice([("ul", "li"), ("div", "div"), ("section", "article")])

    def _markup(self, role, kind):
        tag = self.rng.choice(["span", "p", "div", "b"])
        label = f"{role.title()}: " if kind != "list" and self.rng.random() < 0.3 else ""
        around = self.rng.choice(
            ["{}", "<div>{}</div>", f'<div class="box{role[0]}"><div>{{}}</div></div>']
        )
        return around, f'<{tag} class="{role}">{label}{{}}</{tag}> '

    def record(self, number):
        data = {"title": f"{VALUES[0](self.rng)} {WORDS[number % 15]}"}
        for role, (make, kind) in self.fields.items():
            if kind == "list":
                data[role] = [make(self.rng) for _ in range(1 + number % 3)]
            else:
                is_absent = kind == "optional" and number % 4 and self.rng.random() < 0.5
                data[role] = None if is_absent else make(self.rng)
        return data

    def render(self, data):
        parts = [f"<h2>{data['title']}</h2>"]
        for role, (around, element) in self.markup.items():
            values = data[role] if isinstance(data[role], list) else [data[role]]
            if data[role]:
                parts.append(around.format("".join(element.format(escape(v)) for v in values)))
        return f'<{self.inner} class="item">{"".join(parts)}</{self.inner}>'

    def page(self, rows):
        return shell(f"<{self.outer}>{''.join(map(self.render, rows))}</{self.outer}>")


def columns(rows):
    return sorted(repr([row[name] for row in rows]) for name in rows[0])


@pytest.mark.parametrize("seed", range(60))
def test_list_pages_give_their_data_back(seed):
    template = Template(random.Random(seed))
    data = [[template.record(n) for n in range(template.rng.randint(5, 9))] for _ in range(3)]
    wrapper = learn(template.page(data[0]), template.page(data[1]))
    assert columns(records(wrapper, template.page(data[2]))) == columns(data[2])


@pytest.mark.parametrize("seed", range(30))
def test_detail_pages_give_their_data_back(seed):
    template = Template(random.Random(1000 + seed))
    data = [template.record(n) for n in range(12)]
    wrapper = learn(*(template.page([row]) for row in data[:9]), records="page")
    found = [records(wrapper, template.page([row]))[0] for row in data]
    assert columns(found) == columns(data)
