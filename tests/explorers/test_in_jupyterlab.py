"""The workbook in real JupyterLab, in Chromium."""

import re
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from jupyterlab_driver import PATIENCE, command, in_view, run_all, running_lab
from playwright.sync_api import expect

import coursekit as ck

pytestmark = pytest.mark.slow

expect.set_options(timeout=PATIENCE)
CRANK = "import coursekit as ck\nshown = ck.gallery.turn_the_crank()\nshown"


@pytest.fixture(scope="module")
def lab(program, tmp_path_factory):
    program("chromium")
    with running_lab(tmp_path_factory.mktemp("lab") / "workspace") as running:
        yield running


def picture(explorer, canvas=".ck-scene"):
    return explorer.locator(canvas).first.evaluate("canvas => canvas.toDataURL()")


def wait_for_another(explorer, before, canvas=".ck-scene"):
    handle = explorer.locator(canvas).first.element_handle()
    explorer.page.wait_for_function("([c, old]) => c.toDataURL() !== old", arg=[handle, before])


def pause(explorer):
    explorer.get_by_role("button", name="Pause").click()
    expect(explorer.locator(".ck-play")).to_have_text("Play")


def output_of(page, index):
    """Run one cell, and return what it prints."""
    page.evaluate("i => { jupyterapp.shell.currentWidget.content.activeCellIndex = i }", index)
    command(page, "notebook:run-cell")
    return page.evaluate(  # from the cell's model, since the page shows it a moment later
        "i => jupyterapp.shell.currentWidget.content.model.cells.get(i).outputs.toJSON()"
        ".flatMap(output => output.text ?? []).join('')",
        index,
    )


def test_the_server_wants_its_token_and_opens_on_the_first_lesson(lab):
    fetch = build_opener(ProxyHandler({})).open
    with pytest.raises(HTTPError, match="403"):
        fetch(f"{lab.address}/api/contents")
    page = lab.browser.new_page()
    page.goto(f"{lab.address}/?token={lab.token}")
    expect(page.locator(".jp-Notebook h1").first).to_contain_text("Start here")
    page.evaluate("async () => { await jupyterapp.restored }")
    assert not page.evaluate("jupyterapp.hasPlugin('@jupyterlab/apputils-extension:announcements')")
    page.close()


@pytest.mark.extra
def test_a_lesson_runs_and_a_slider_changes_the_picture(lab):
    with lab.open("notebooks/07-crank-slider-dynamics.ipynb") as page:
        expect(page.locator(".jp-OutputArea img").first).to_be_attached()
        assert "widget" not in page.locator(".jp-Notebook").inner_text().lower()
        run_all(page)
        explorer = in_view(page)
        pause(explorer)
        before = picture(explorer, ".ck-curves")
        explorer.locator(".noUi-handle").first.press("PageUp")
        wait_for_another(explorer, before, ".ck-curves")
        assert page.locator("[data-mime-type$='error'], [data-mime-type$='stderr']").count() == 0
        assert page.errors == []


@pytest.mark.extra
def test_every_explorer_draws(lab):
    cells = [f"ck.gallery.{name}()" for name in ck.gallery.__all__]
    with lab.open(lab.write("gallery.ipynb", "import coursekit as ck", *cells)) as page:
        run_all(page)
        for index, name in enumerate(ck.gallery.__all__):
            canvases = in_view(page, index).locator(".ck-scene:visible, .ck-curves")
            inked = canvases.evaluate_all(  # in colour, which bare axes are not
                "all => all.map(c => c.getContext('2d').getImageData(0, 0, c.width, c.height)"
                ".data.some((red, i, all) => i % 4 === 0 && Math.abs(red - all[i + 2]) > 30))"
            )
            assert inked and all(inked), name
        assert page.locator(".ck-player [role=img]:visible:not([aria-label])").count() == 0
        assert page.errors == []


def test_the_player_by_mouse_and_keyboard_in_both_themes_and_a_narrow_window(lab):
    with lab.open(lab.write("player.ipynb", CRANK, "#\n" * 150)) as page:
        run_all(page)
        explorer = in_view(page)
        clock = explorer.locator(".ck-clock")
        wait_for_another(explorer, picture(explorer))

        page.locator(".jp-Cell .cm-line").last.scroll_into_view_if_needed()
        page.wait_for_timeout(1000)
        out_of_sight = picture(explorer)
        page.wait_for_timeout(300)
        assert picture(explorer) == out_of_sight

        pause(in_view(page))
        explorer.get_by_role("button", name="Rewind").press("Enter")
        expect(clock).to_have_text("θ = 0 °")
        explorer.locator(".ck-scrubber").press("End")
        expect(clock).to_have_text("θ = 360 °")

        scene = explorer.locator(".ck-scene")
        size = scene.bounding_box()
        scene.hover(position={"x": size["width"] / 2, "y": 5})
        page.mouse.down()
        scene.hover(position={"x": size["width"] / 4, "y": size["height"] - 5})
        page.mouse.up()
        page.wait_for_timeout(500)
        assert 180 < float(clock.inner_text().split()[2]) < 360  # the crank points downward

        light = picture(explorer)
        command(page, "apputils:change-theme", theme="JupyterLab Dark")
        wait_for_another(explorer, light)
        command(page, "apputils:change-theme", theme="JupyterLab Light")
        page.set_viewport_size({"width": 520, "height": 900})
        page.wait_for_function(
            "(e = document.querySelector('.ck-explorer')).clientWidth < 520"
            " && e.scrollWidth <= e.clientWidth + 1"
        )
        assert page.errors == []


def test_the_prediction_presets_and_tools_work_and_keep_text_as_text(lab):
    source = (
        "import coursekit as ck\n"
        "asked = ck.Prediction('<i>Q</i>?', ['up', 'down'], 'down', 'Why.', {'m': 14})\n"
        "ck.explore(ck.mechanisms.hoist(), title='A <i>hoist</i>', sliders=['m'],\n"
        "           presets={'<i>Light</i>': {'m': 9}}, prediction=asked)"
    )
    with lab.open(lab.write("buttons.ipynb", source)) as page:
        run_all(page)
        explorer = in_view(page)
        mass = explorer.locator(".widget-readout")

        def press(name):
            explorer.get_by_role("button", name=name, exact=True).press("Enter")

        press("up")
        expect(explorer.locator(".ck-prediction")).to_contain_text("You said: up. Not so: down.")
        expect(explorer.get_by_role("button", name="down")).to_be_disabled()
        expect(mass).to_have_text("14.00")
        press("Unpin")
        expect(explorer.get_by_role("button", name="Pin this run")).to_be_focused()
        press("<i>Light</i>")
        expect(mass).to_have_text("9.000")
        press("Save CSV")
        expect(explorer.locator(".ck-message")).to_contain_text("Saved a-i-hoist-i.csv")
        assert (lab.root / "a-i-hoist-i.csv").stat().st_size > 1000
        assert explorer.locator(".ck-title i, .ck-prediction i, .ck-presets i").count() == 0
        assert page.errors == []


def test_a_fast_drag_queues_nothing_and_a_rerun_leaks_nothing(lab):
    slow = (
        "import time, ipywidgets, coursekit as ck\n"
        "from coursekit.explorers import Explorer, Steps, View\n"
        "seen = []\n"
        "def compute(values):\n"
        "    seen.append(values['n']); time.sleep(0.5)\n"
        "    return View(readouts=[[values['n']]])\n"
        "Explorer('Slow', [Steps('n', 'n', 100)], compute)"
    )
    count = "print(len(ipywidgets.widgets.widget._instances))"
    with lab.open(lab.write("slow.ipynb", slow, "print(len(seen), seen[-1])", count)) as page:
        run_all(page)
        explorer = in_view(page)
        widgets_before = int(output_of(page, 2))
        track = explorer.locator(".noUi-base").bounding_box()
        explorer.locator(".noUi-handle").hover()
        page.mouse.down()
        page.mouse.move(track["x"] + track["width"] + 20, track["y"], steps=60)
        page.mouse.up()
        expect(explorer.locator(".ck-readouts")).to_have_text("100")
        computed, last = map(int, output_of(page, 1).split())
        assert last == 100 and computed < 30
        output_of(page, 0)
        assert int(output_of(page, 2)) == widgets_before


def source_of(page, index):
    cells = "jupyterapp.shell.currentWidget.content.model.cells"
    return page.evaluate(f"i => {cells}.get(i).sharedModel.getSource()", index)


def test_a_diagram_is_drawn_by_pointer_and_keyboard_and_kept_in_the_cell(lab, tmp_path):
    cells = (
        'import coursekit as ck\na = ck.exercise("site-hoist").part("a")',
        'diagram = ""\na.check(diagram)',
    )
    with lab.open(lab.write("draw.ipynb", *cells), height=720) as page:
        run_all(page)
        drum, load = page.locator(".ck-body").first, page.locator(".ck-body").last
        drum.scroll_into_view_if_needed()
        for point, (right, down), label in (
            ("A", (4, 60), "T"),
            ("O", (50, 3), "H"),
            ("O", (0, -45), "V"),
        ):
            box = drum.locator(f"[data-point={point}]").bounding_box()
            x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            page.mouse.move(x, y), page.mouse.down(), page.mouse.move(x + right, y + down, steps=3)
            page.mouse.up(), page.keyboard.type(label)
        for button, label in (("an anticlockwise", "tau"), ("a clockwise", "b theta'")):
            drum.get_by_role("button", name=f"Add {button} torque").press("Enter")
            page.keyboard.type(label)
        load.locator("[data-point=A]").press("ArrowDown"), page.keyboard.type("T")
        line = "drum: T down at A, H right at O, V up at O, tau ccw, b theta' cw; load: T down at A"
        expect(page.locator(".ck-line input")).to_have_value(line)
        expect(page.locator(".ck-status")).to_contain_text("Not in the cell yet")
        output_of(page, 1)
        expect(page.locator(".jp-Notebook")).to_contain_text("the rope can only pull")
        assert source_of(page, 1).startswith(f'diagram = "{line}"')
        page.screenshot(path=tmp_path / "feedback.png")
        load.get_by_label("direction").select_option("90")
        load.locator("[data-point=G]").press("ArrowDown"), page.keyboard.type("m g")
        expect(page.locator(".ck-line input")).to_have_value(re.compile("m g down at G"))
        output_of(page, 0)  # by which time the kernel has heard of it
        command(page, "docmanager:save")
    with lab.open("draw.ipynb") as page:  # tomorrow: the last arrows never reached the cell
        expect(page.get_by_text("To go on drawing")).to_be_visible()
        run_all(page)
        expect(page.locator(".jp-Notebook")).to_contain_text("Everything that acts is there")
        assert "T up at A, m g down at G" in source_of(page, 1)
        page.locator(".ck-line input").fill("load: W down at G")
        page.keyboard.press("Enter")
        expect(page.locator(".ck-arrow")).to_have_count(1)
        assert [error for error in page.errors if "widget model not found" not in error] == []


def test_a_reopened_or_restarted_lesson_shows_the_still_and_says_what_to_run(lab):
    with lab.open(lab.write("again.ipynb", CRANK)) as page:
        run_all(page)
        in_view(page)
        still = page.locator(".ck-stand-in")
        expect(still).to_be_attached(), expect(still).to_be_hidden()
        command(page, "docmanager:save")
        page.evaluate(
            "async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel() }"
        )
        (
            expect(still.locator("img")).to_be_visible(),
            expect(page.locator(".ck-explorer")).to_be_hidden(),
        )
    with lab.open("again.ipynb") as page:
        expect(page.locator(".ck-stand-in img")).to_be_visible()
        expect(page.locator(".ck-stand-in")).to_contain_text("Run All Cells")
        expect(page.get_by_text("Error displaying widget")).to_be_hidden()


def test_an_explorer_keeps_its_word(lab):
    made = "import coursekit as ck\nshown = ck.gallery.crank_dynamics()\nshown"
    asked = "s = shown.on_screen()\n"
    asked += (
        "print(round(shown.view.t[s.frame], 1), s.has_forces, bool(s.ghost), shown.values['theta'])"
    )
    with lab.open(lab.write("word.ipynb", made, asked)) as page:
        run_all(page)
        explorer = in_view(page)
        explorer.locator(".ck-guesses button").first.click()
        expect(explorer.locator(".ck-faint")).to_be_visible()
        readout = explorer.locator(".widget-slider:has-text('starting angle') .widget-readout")
        readout.click(), page.keyboard.press("Control+A"), page.keyboard.type("0,0237\n")
        expect(readout).to_have_text("0.02370")
        explorer.locator(".ck-scrubber").fill("300"), explorer.get_by_label("Forces").uncheck()
        save = explorer.get_by_role("button", name="Save CSV")
        save.scroll_into_view_if_needed()
        place = save.bounding_box()
        save.click()
        expect(explorer.locator(".ck-message")).to_contain_text("Saved")
        assert save.bounding_box() == place
        half = ck.gallery.crank_dynamics().view.t[-1] / 2
        assert output_of(page, 1) == f"{half:.1f} False True 0.0237\n"
        header, first = (
            row.split(",")
            for row in next(lab.root.glob("*crank*.csv")).read_text("utf-8").splitlines()[:2]
        )
        assert (
            first[header.index("setting theta (rad)")] == "0.0237" and "pinned time t (s)" in header
        )
        explorer.get_by_role("button", name="Reset").click()
        expect(explorer.get_by_role("button", name="Pin this run")).to_be_visible()
        expect(explorer.locator(".ck-faint")).to_be_hidden()


@pytest.mark.extra
def test_each_machine_and_its_controls_fit_a_small_screen_together(lab, tmp_path):
    names = [f"gallery.{name}()" for name in ck.gallery.__all__]
    names.append("explore_elimination(ck.mechanisms.rack_and_pinion())")
    with lab.open(
        lab.write("all.ipynb", *(f"import coursekit as ck\nck.{n}" for n in names)), height=720
    ) as page:
        page.evaluate("jupyterapp.shell.expandLeft()")
        run_all(page)
        faults = []
        for index, name in enumerate(names):
            explorer = page.locator(".ck-explorer").nth(index)
            explorer.locator(".ck-controls").scroll_into_view_if_needed()
            explorer.locator(".ck-player").evaluate("player => player.scrollIntoView()")
            top, controls = (
                explorer.locator(part).bounding_box() for part in (".ck-player", ".ck-controls")
            )
            plots = [each.bounding_box()["height"] for each in explorer.locator(".ck-layers").all()]
            if (height := controls["y"] + controls["height"] - top["y"]) > 590 or min(
                plots, default=150
            ) < 150:
                faults.append((name, height, plots))
            page.screenshot(path=tmp_path / f"{index}.png")
        assert faults == [] and page.errors == []
