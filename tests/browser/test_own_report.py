import csv
import io

from playwright.sync_api import expect

from support.browser import all_ready, download, ready, sideways_scroll
from support.reports import HOME, clustered
from support.serving import served
from support.starter import HOSTILE, flatwords, start, write_csv, write_table


def test_hostile_words_groups_titles_and_file_names_stay_text(tmp_path, open_page):
    words = [*HOSTILE, *(f"word{letter}" for letter in "abcdefgh")]
    files = [tmp_path / "{{7*7}} & 'x'.csv", tmp_path / "=1+1 [a](b).csv"]
    for seed, file in enumerate(files):
        write_table(file, ["word"], [[word] for word in words], clustered(len(words), seed=seed)[0])
    rows = [(word, HOSTILE[row % 5]) for row, word in enumerate([*words, "<b>absent</b> | {{7*7}}"])]
    listed = write_csv(tmp_path / "list.csv", [("word", "group"), *rows])
    title = " ".join(HOSTILE)
    options = [
        "--vectors",
        files[0],
        "--vectors",
        files[1],
        "--words",
        listed,
        "--title",
        title,
        "--author",
        title,
    ]
    output = (
        start(tmp_path / "report", *options, "--publish-vectors", reducers='["pca", "random"]') / "output"
    )
    assert flatwords("build", output.parent) == 0

    page, cells = open_page(), {}
    for name in ("index", "maps", "scoreboard", "neighbours", "clusters", "changes", "explore", "methods"):
        page.goto((output / f"{name}.html").as_uri())
        all_ready(page)
        expect(page.locator(".wordmark")).to_have_text(title)
        assert page.locator("img[onerror]").count() == 0
        assert sideways_scroll(page) == 0, name
        if figure := {"index": "first-map", "changes": "both-lists", "clusters": "members"}.get(name):
            table = download(ready(page, figure), "csv").decode("utf-8-sig")
            cells[name] = {cell for row in csv.reader(io.StringIO(table)) for cell in row}
        if name == "index":
            drawn = ready(page, "first-map").locator("svg text").all_text_contents()
            assert {"{{7*7}}", "=1+1", "</script>", "constructor"} & set(drawn)
            expect(page.locator(".map-groups")).to_contain_text(HOSTILE[0])
    expect(page.locator("main")).to_contain_text("<b>absent</b> | {{7*7}}")
    for file in files:
        expect(page.locator("main")).to_contain_text(file.name)
    assert cells["index"] >= {*HOSTILE, "'=1+1"} - {"=1+1"}
    assert not [cell for table in cells.values() for cell in table if cell.startswith("=")]


def test_a_served_page_shows_a_mistake_and_reloads_once_it_is_mended(built, open_page):
    chapter = built / "content/chapters/index.md"
    chapter.write_text(HOME + "\n{{ maps['<img src=x>'] }}\n")
    with served(built) as server:
        page = open_page(f"http://127.0.0.1:{server.port}/")
        expect(page.get_by_role("alert")).to_contain_text('There is no "<img src=x>"')
        chapter.write_text(HOME + "\nMended.\n")
        expect(page.locator("main")).to_contain_text("Mended.")
        expect(page.get_by_role("alert")).to_be_hidden()
        page.close()
