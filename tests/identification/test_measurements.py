"""Reading the files that people really save. Those in logs/ are synthetic, in real exports' shapes."""

from pathlib import Path

import numpy as np
import pytest

import coursekit as ck

LOGS = Path(__file__).with_name("logs")
T, X, V = [0, 0.1, 0.2, 0.3], np.array([0.5, 0.75, 1.25, 1.5]), [1, 1.5, 2.5, 3]
G, FOUR = 9.80665, np.ones(4)


def read(tmp_path, content, **options):
    path = tmp_path / "log.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return ck.read_measurements(path, **options)


@pytest.mark.parametrize(
    "content",
    [
        "t,x\n0,1.5\n0.5,-0.25\n1,2\n",
        "\ufefft;x\r\n0;1,5\r\n0,5;-0,25\r\n\r\n1;2\r\n;\r\n",
        "Bench test, 3 May\nGain,2\n\nTime (ms),x [mm]\n0,1500\n500,\u2212250\n1000,2000\n",
        "sep=;\nt;x\ns;cm\n0;150\n0,5;-25\n1;200",
        't,x,note\n"0","1,5",start\n"0,5","-0,25",\n1,2,"end, at last"\n',
        "t (s)   x (m)\n0   1.5\n0.5   -2.5e-1\n1   2\n",
        "t/s\tx/m\t\n0\t1.5\t\n0.5\t-0.25\t\n1\t2\t\n".encode("utf-16"),
        "t;x (µm)\n0;1.500.000,0\n0,5;-250.000,0\n1;2.000.000,0\n".encode("cp1252"),
    ],
)
def test_every_way_of_saving_gives_the_same_numbers(tmp_path, content):
    assert read(tmp_path, content) == {
        "t": pytest.approx([0, 0.5, 1]),
        "x": pytest.approx([1.5, -0.25, 2]),
    }


def test_columns_can_be_chosen_and_renamed(tmp_path):
    text = "Zeit [s];Winkel [°];Temp [foo]\n0;0;1\n1;180;1\n"
    data = read(tmp_path, text, columns={"zeit": "t", "Winkel": "theta"})
    assert data == {"t": pytest.approx([0, 1]), "theta": pytest.approx([0, np.pi])}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("0,1\n1,2\n", "no header"),
        ("t,x\n0,1\n1,2\n2,oops\n", "Line 4, column 'x': 'oops'"),
        ("t,x\n0,0,1,5\n0,5,2,5\n", "Line 2 has 4 cells"),
        ("t;x\n1;1,234\n2;2,345\n", "could be a decimal"),
        ("t,x (blips)\n0,1\n1,2\n", "blips"),
        ("t,x,x\n0,1,1\n1,2,2\n", "Two columns"),
        (b"PK\x03\x04", "Save it as CSV"),
        ("", "no rows"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, content, words):
    with pytest.raises(ck.CoursekitError, match=words):
        read(tmp_path, content)


@pytest.mark.parametrize(
    "content",
    ["t,x,y\n0 s,1,2\n1 s,2,3\n", "t,x\n0,#DIV/0!\n1,2\n2,3\n", "t,x\n0,1\n1,2\n#REF!,3\n"],
)
def test_a_spoilt_cell_is_never_dropped_in_silence(tmp_path, content):
    (tmp_path / "log.csv").write_text(content)
    with pytest.raises(ck.CoursekitError, match="is not a number"):
        ck.read_measurements(tmp_path / "log.csv")


@pytest.mark.parametrize("header", ["t,theta （deg）", "t,theta (deg)\ns,-"])
def test_a_unit_in_the_header_is_never_overlooked(tmp_path, header):
    (tmp_path / "log.csv").write_text(f"{header}\n0,0\n1,180\n", "utf-8")
    assert ck.read_measurements(tmp_path / "log.csv")["theta"][1] == pytest.approx(np.pi)


@pytest.mark.parametrize(
    ("file", "options", "expected"),
    [
        ("accel_g.csv", {}, {"t": T, "ax": X * G}),
        ("arduino_msg.txt", {}, {"t": T, "x": X}),
        ("arduino_stamp3.txt", {}, {"t": T, "x": X, "v": V}),
        ("clock.csv", {}, {"t": T, "x": X, "v": X}),
        ("deriv.csv", {}, {"t": T, "x": X, "dx/dt": X}),
        ("german_grad.csv", {}, {"Zeit": T, "Winkel": FOUR * np.pi / 2}),
        (
            "german_thousands.csv",
            {"decimal": ","},
            {"t": [0, 0.5, 1, 1.5], "x": [0.005, 0.007, 0.012, 0.015]},
        ),
        ("german_umin.csv", {}, {"Zeit": T, "Drehzahl": FOUR * 2 * np.pi}),
        (
            "kgcm.csv",
            {},
            {
                "t": T,
                "tau": FOUR * G / 100,
                "tau2": FOUR * 7.0615518e-3,
                "tau3": FOUR,
                "tau4": FOUR * 0.11298483,
            },
        ),
        ("lvm_1ch_deg.lvm", {}, {"X_Value": T, "Angle": np.radians(X)}),
        ("lvm_2ch.lvm", {}, {"X_Value": T, "Voltage_0": X, "Voltage_1": V}),
        ("pasco.csv", {}, {"t": T, "Angle Run #1": np.radians(X)}),
        ("rigol.csv", {"columns": {"X": "t", "CH1": "v"}, "units": {"X": 0.1}}, {"t": T, "v": X}),
        ("savetxt3.txt", {}, {"t": [0, 1], "x": [5, 6], "v": [7, 8]}),
        ("tek_mso_2ch.csv", {}, {"t": T, "CH1": X, "CH2": V}),
        ("unitrow_counts.csv", {}, {"t": T, "theta": np.radians(X), "enc": [0, 1, 2, 3]}),
        ("upper_ms.csv", {}, {"t": [0, 0.1], "x": [1, 2]}),
        (
            "witmotion.csv",
            {},
            {"t": T, "wx": np.radians(X), "AngleX": np.radians(X), "T": FOUR * 21.5},
        ),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_an_instruments_export(file, options, expected):
    read = ck.read_measurements(LOGS / file, **options)
    assert read == {name: pytest.approx(list(values)) for name, values in expected.items()}


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("german_thousands.csv", "1.000 could be"),
        ("rigol.csv", 'Column .X.: .Sequence.*units={"X"'),
    ],
)
def test_an_export_that_cannot_be_settled_says_how_to(file, words):
    with pytest.raises(ck.CoursekitError, match=words):
        ck.read_measurements(LOGS / file)


@pytest.mark.parametrize(
    ("heading", "factor"),
    [
        ("acc_z [mg]", G / 1000),
        ("mass (g)", 1e-3),
        ("Load (lb)", 4.4482216),
        ("Force (kg)", G),
        ("Torque (ft-lb)", 1.3558179),
        ("Drehzahl [1/min]", np.pi / 30),
        ("n (r/min)", np.pi / 30),
        ("omega (RPM)", np.pi / 30),
        ("gyro (dps)", np.pi / 180),
        ("f (Hz)", 1),
        ("Angle in Degrees", np.pi / 180),
        ("v (mm s^-1)", 1e-3),
        ("a (m/s²)", 1),
        ("p (kPa)", 1e3),
        ("x(t)", 1),
        ("dtheta/dt (deg/s)", np.pi / 180),
        ("x/in", 0.0254),
    ],
)
def test_a_unit_whose_meaning_is_certain(tmp_path, heading, factor):
    assert list(read(tmp_path, f"t,{heading}\n0,1\n1,1\n").values())[1] == pytest.approx(factor)


@pytest.mark.parametrize(
    "heading",
    [
        "y (g)",
        "y (oz-in)",
        "y (1/min)",
        "y (grad)",
        "y (G)",
        "y (MM)",
        "y (°F)",
        "y (C)",
        "y (pt)",
        "y/U",
        "y (max)",
    ],
)
def test_any_other_is_asked_about_and_can_be_settled(tmp_path, heading):
    content = f"t,{heading}\n0,1\n1,1\n"
    with pytest.raises(ck.CoursekitError, match="Column 'y'.*units="):
        read(tmp_path, content)
    for unit, factor in (("gravity", G), ("ozf in", 7.0615518e-3), (0.5, 0.5), ("", 1)):
        assert read(tmp_path, content, units={"y": unit})["y"] == pytest.approx(factor)


@pytest.mark.parametrize(
    "content",
    [
        "t,x\n0,1\nmotor on, go\n0.5,2\nt,x\n1,3\ndone\n",
        "Rate,Gain\n100,2\nt,x\n0,1\n0.5,2\n1,3\n",
        "t,x\nready\n0,1\n0.5,2\n1,3\n",
        "Time,14:03\nOperator,lab\n\nt,x\n0,1\n0.5,2\n1,3\n",
        "# made by a script\n# t,x\n0,1\n# half way, 2, 3\n0.5,2\n1,3\n",
        "time,x\n2026-10-05T23:59:59.500Z,1\n2026-10-06T00:00:00Z,2\n2026-10-06T00:00:00.5Z,3\n",
        "Uhrzeit;x\n05.10.2026 23:59:59,5;1\n06.10.2026 00:00:00,0;2\n06.10.2026 00:00:00,5;3\n",
        "time,x\n12:59:59.5 PM,1\n1:00:00.0 PM,2\n1:00:00.5 PM,3\n",
        "time,x\n59:59.5,1\n00:00.0,2\n00:00.5,3\n",
        "Horizontal Units,ms\nVertical Units,mm\nTIME,x\n0,1000\n500,2000\n1000,3000\n",
    ],
)
def test_the_block_of_numbers_and_its_header_are_found(tmp_path, content):
    assert read(tmp_path, content) == {
        "t": pytest.approx([0, 0.5, 1]),
        "x": pytest.approx([1, 2, 3]),
    }


@pytest.mark.parametrize(
    ("content", "words", "remedy"),
    [
        ("t,x\nready, steady\n0,1\n1,2\n", "line 1 or line 2", {"header": 1}),
        ("a,b\n1,2\nX,Y\n0,1\n1,2\n", "line 1 or line 3", {"header": 3}),
        (
            "# angle in degrees\nt,y\n0,1\n1,2\n",
            "Line 1 speaks of 'degrees'",
            {"units": {"t": "s", "y": ""}},
        ),
        ("t\ty\n500\t1\n1.000\t2\n", "could be a decimal", {"decimal": ","}),
        ("t (m),y\n0,1\n1,2\n", "not a unit of time", {"units": {"t": "min"}}),
    ],
)
def test_a_doubt_is_named_with_its_remedy(tmp_path, content, words, remedy):
    with pytest.raises(ck.CoursekitError, match=words):
        read(tmp_path, content)
    assert list(list(read(tmp_path, content, **remedy).values())[1]) == [1, 2]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("t,x\n0,1\n1,2\ntime,y\n0,5\n1,6\n", "Line 4 .* second table"),
        ("time angle deg\n0 1\n1 2\n", "header has 3 words"),
        ("time,x,y\n14:03,1,1\n14:04,2,2\n", "not a time with hours"),
        ("time,x,y\nOct 5 2026,1,1\nOct 6 2026,2,2\n", "column 'time'"),
    ],
)
def test_a_shape_that_cannot_be_read_is_refused(tmp_path, content, words):
    with pytest.raises(ck.CoursekitError, match=words):
        read(tmp_path, content)


def test_the_result_shows_what_was_read(tmp_path):
    data = read(
        tmp_path,
        "<b>Rig</b>\nt (ms),T,note\n0,20,a\nmotor on\n500,21,b\n",
        columns={"t": "t", "T": "T"},
    )
    assert repr(data).splitlines() == [
        "t: 't (ms)', ms, times 0.001; 2 from 0 to 0.5",
        "T: 'T', no unit; 2 from 20 to 21",
        "passed over line 1: <b>Rig</b>",
        "passed over line 4: motor on",
        "passed over column 'note'",
    ]
    assert (
        "| t | t (ms) | ms, times 0.001 |" in data._repr_markdown_()
        and "<b>" not in data._repr_markdown_()
    )


def test_an_overload_is_a_gap_and_a_sign_may_stand_apart(tmp_path):
    (path := tmp_path / "log.csv").write_text("t (s),V (mV)\n0,+ 1.25\n1,9.9E+37\n2,- 3\n")
    log = ck.read_measurements(path)
    assert log["V"] == pytest.approx([0.00125, np.nan, -0.003], nan_ok=True)
    assert "1 of them empty or overloaded" in repr(log)


def test_a_scope_may_number_its_channels(tmp_path):
    (path := tmp_path / "log.csv").write_text("x-axis,1,2\nsecond,Volt,Volt\n0,1,2\n1,3,4\n2,5,6\n")
    log = ck.read_measurements(path, {"x-axis": "t", "2": "v"})
    assert (list(log["t"]), list(log["v"])) == ([0, 1, 2], [2, 4, 6])
