import itertools
import json
import math
import random
import subprocess
import sys
import zlib
from base64 import b64decode, b64encode
from xml.etree import ElementTree

import altair as alt
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flatwords.errors import FlatwordsError
from flatwords.figures import theme, vega
from flatwords.figures.data_files import data_file
from flatwords.figures.draw import draw_figure
from flatwords.resources import PACKAGE
from support.pages import AWKWARD_WORDS


def test_an_unknown_kind_or_key_gets_the_nearest_name():
    with pytest.raises(FlatwordsError, match='Did you mean "chart"'):
        draw_figure("chrat", {}, None)
    with pytest.raises(FlatwordsError, match='Did you mean "columns"'):
        draw_figure("table", {"data": [{"a": 1}], "colums": []}, None)


def test_nothing_heavy_loads_until_a_chart_is_drawn():
    code = "import sys, flatwords.figures.draw, flatwords.site.render; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=PACKAGE.parent, text=True).split()
    assert not {"altair", "vl_convert", "numpy"} & set(loaded)


@given(st.dictionaries(st.text(), st.text()))
def test_a_data_file_holds_its_value_and_is_named_by_it(value):
    path, text = data_file(value)
    literal = text.removeprefix("Flatwords.loaded(JSON.parse(").removesuffix("));\n")
    assert json.loads(json.loads(literal)) == value
    assert path == data_file(dict(value))[0] != data_file([value])[0]


def test_a_large_value_is_deflated_unless_that_gains_little(monkeypatch):
    monkeypatch.setattr("flatwords.figures.data_files.PLAIN_CHARACTERS", 100)
    value = {"__proto__": ["ünï\u2028</script>"] * 99}
    packed = data_file(value)[1].split('"')[1]
    assert json.loads(zlib.decompress(b64decode(packed), -15)) == value
    assert "JSON.parse" in data_file(b64encode(random.Random(0).randbytes(3000)).decode())[1]


def test_trimming_a_still_leaves_its_words_alone():
    words = [*AWKWARD_WORDS, "3.14159", 'x class="y"', "bell\x07"]
    spec = {
        "data": {"values": [{"w": word} for word in words]},
        "mark": "text",
        "encoding": {"text": {"field": "w"}},
    }
    texts = [node.text for node in ElementTree.fromstring(vega.still(spec)).iterfind(".//{*}text")]
    assert texts == [*words[:-1], "bell\ufffd"]


def test_a_transform_that_pages_lack_is_refused_at_build_time():
    points = alt.Chart(alt.NamedData("rows")).mark_line().encode(x="x:Q", y="y:Q")
    assert vega.compiled(points)["marks"]
    with pytest.raises(FlatwordsError, match="cannot run Vega's loess"):
        vega.compiled(points.transform_loess("x", "y"))


def test_altair_and_the_compiler_speak_the_same_vega_lite():
    assert alt.SCHEMA_VERSION.startswith(f"v{vega.VEGA_LITE}.")


def test_each_colour_names_one_twin_in_one_scheme():
    colours = [colour for pair in theme.VARIABLES.values() for colour in pair]
    assert len(set(colours)) == len(colours)


def linear(colour):
    channels = [int(colour[start : start + 2], 16) / 255 for start in (1, 3, 5)]
    return [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels]


def times(matrix, vector):
    return [sum(a * b for a, b in zip(row, vector, strict=True)) for row in matrix]


def lab(rgb):
    to_xyz = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]]
    x, y, z = (max(value, 0) ** (1 / 3) for value in times(to_xyz, rgb))
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


# Viénot, Brettel and Mollon's projections of linear RGB.
VISIONS = {
    "typical": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    "protanopia": [[0.1124, 0.8876, 0], [0.1124, 0.8876, 0], [0.004, -0.004, 1]],
    "deuteranopia": [[0.2928, 0.7072, 0], [0.2928, 0.7072, 0], [-0.0223, 0.0223, 1]],
}


def gap(first, second, vision):
    return math.dist(*(lab(times(VISIONS[vision], linear(colour))) for colour in (first, second)))


@pytest.mark.parametrize("vision", VISIONS)
@pytest.mark.parametrize("scheme", [0, 1], ids=["light", "dark"])
def test_colour_blind_readers_can_tell_the_categories_apart(vision, scheme):
    colours = [pair[scheme] for pair in [*theme.SCALES["c"], theme.COLOURS["paper"]]]
    assert [pair for pair in itertools.combinations(colours, 2) if gap(*pair, vision) < 12] == []


def test_the_colour_check_catches_a_red_and_green_that_look_alike():
    assert gap("#d62728", "#2ca02c", "deuteranopia") < 12 < gap("#d62728", "#2ca02c", "typical")
