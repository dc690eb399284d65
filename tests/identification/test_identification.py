"""Fitting to synthetic measurements, and reading them from the files that people really save."""

import numpy as np
import pytest

import coursekit as ck

BLOCK = ck.mechanisms.mass_spring_damper()
T = np.linspace(0, 2, 201)


def ringing(noise, seed=0):
    """The closed form for m = 2, c = 3, k = 150, released from 0.1."""
    decay, omega = 0.75, np.sqrt(75 - 0.75**2)
    x = 0.1 * np.exp(-decay * T) * (np.cos(omega * T) + decay / omega * np.sin(omega * T))
    return {"t": T, "x": x + np.random.default_rng(seed).normal(0, noise, len(T))}


def fitted(data, **guess):
    return ck.fit(BLOCK, data, guess, {"F": 0}, {"x": 0.1})


def test_the_errors_match_the_scatter_between_repeated_experiments():
    fits = [fitted(ringing(2e-3, seed), k=130, c=5) for seed in range(25)]
    for name, truth in (("k", 150), ("c", 3)):
        scores = [(each.values[name] - truth) / each.errors[name] for each in fits]
        assert abs(np.mean(scores)) < 0.7 and 0.6 < np.std(scores) < 1.5
    assert not any(each.warnings for each in fits)
    assert fits[0].rms["x"] == pytest.approx(2e-3, rel=0.15)


def test_a_free_oscillation_cannot_fix_the_mass_but_a_known_force_can():
    tangled = fitted(ringing(1e-3), m=2.2, k=150, c=4)
    assert "cannot tell m and k and c apart" in tangled.warnings[0]
    assert tangled.errors["m"] == np.inf
    pushed = ringing(1e-3, 1)
    pushed["x"] = 0.1 - pushed["x"]
    both = [
        ck.Experiment(ringing(1e-3), {"F": 0}, {"x": 0.1}),
        ck.Experiment(pushed | {"F": 15 + 0 * T}),
    ]
    result = ck.fit(BLOCK, both, {"m": 2.2, "k": 150, "c": 4})
    assert result.values == pytest.approx({"m": 2, "k": 150, "c": 3}, rel=0.02)


def test_a_wrong_model_leaves_a_pattern_and_a_missing_sample_does_no_harm(capsys):
    data = ringing(1e-4)
    data["x"][7] = np.nan
    assert "has a pattern" in fitted(data, k=140).warnings[0]
    result = fitted(data, k=140, c=4, x=0.09)
    assert result.values["x"] == pytest.approx(0.1, rel=1e-3)
    result.plot()
    assert "residual" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("data", "guess", "words"),
    [
        ({"x": T}, {"k": 1}, "Rename one to t"),
        ({"t": T, "X": T}, {"k": 1}, "Did you mean 'x'"),
        ({"t": T[::-1], "x": T}, {"k": 1}, "increase"),
        ({"t": T, "x": T[1:]}, {"k": 1}, "as long as t"),
        ({"t": T, "x": T}, {"k": 0}, "not 0"),
    ],
)
def test_bad_data_is_explained(data, guess, words):
    with pytest.raises(ck.ModelError, match=words):
        ck.fit(BLOCK, data, guess)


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
