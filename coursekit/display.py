"""Show text and pictures in a notebook, or print the text anywhere else."""

import os
import re
import sys
import warnings
from base64 import b64encode
from collections.abc import Callable
from html import escape
from io import BytesIO
from typing import Any, NamedTuple


def shell() -> Any:
    """Return the running Jupyter kernel's shell, or None outside a notebook."""
    ipython = sys.modules.get("IPython")
    running = ipython.get_ipython() if ipython else None
    return running if hasattr(running, "kernel") else None


def stills_only() -> bool:
    """Tell whether the notebook is being run for its stored outputs, with nobody to click."""
    return os.environ.get("COURSEKIT_STILLS") == "1"


def publish(bundle: dict[str, Any], metadata: dict[str, Any] | None = None) -> None:
    """Display a MIME bundle; outside a notebook, print its plain text."""
    if shell() is None:
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        # A Windows console may have no θ.
        print(bundle["text/plain"].encode(encoding, "replace").decode(encoding))
        return
    from IPython.display import display

    display(bundle, metadata=metadata, raw=True)  # type: ignore[no-untyped-call]


class Picture(NamedTuple):
    """A PNG in base64, the width at which to show it, and what it shows in words."""

    png: str
    width: int
    alt: str

    @classmethod
    def of_image(cls, content: bytes, alt: str) -> "Picture":
        """Draw an image file anew, upright and small, so that nothing but its pixels is left."""
        from PIL import Image, ImageOps

        with Image.open(BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP", "BMP"]) as file:
            image = ImageOps.exif_transpose(file).convert("RGBA")
        image.thumbnail((1200, 1200))
        on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
        on_white.convert("RGB").quantize(128).save(small := BytesIO(), "png")
        return cls(b64encode(small.getvalue()).decode(), min(image.width, 720), alt)

    def html(self) -> str:
        """Return an img element that holds the picture."""
        source = escape(f"data:image/png;base64,{self.png}")
        return f'<img src="{source}" width="{int(self.width)}" alt="{escape(self.alt)}">'

    def bundle(self, stored: bool = False) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the data and metadata with which a notebook shows it."""
        data = {"image/png": self.png, "text/plain": self.alt}
        if not (stored or stills_only()):  # JupyterLab takes alt text from HTML alone
            data["text/html"] = self.html()
        return data, {"image/png": {"width": self.width, "alt": self.alt}}


def show_markdown(markdown: str, plain: str | None = None) -> None:
    """Display Markdown with maths between dollar signs."""
    publish({"text/markdown": markdown, "text/plain": plain or markdown})


def warn(text: str) -> None:
    """Tell the user that a result is doubtful: under the cell in a notebook, else as a warning."""
    if shell():
        show_markdown(f"⚠️ {literal(text)}", text)
    else:
        warnings.warn(text, RuntimeWarning, stacklevel=3)


def literal(text: str) -> str:
    """Return Markdown that shows `text` as it is, whatever a user typed into it."""
    # Jupyter looks for maths before it reads any escape, so a dollar becomes its wide twin.
    flat = " ".join(text.replace("$", "\uff04").replace("\\", "\u29f5").split())
    return re.sub(r"[*`\[\]<>&~|#]|(?<!\w)_|_(?!\w)", lambda mark: f"&#{ord(mark[0])};", flat)


class ShownOnce:
    """A result that displays itself when made, and so not again as the cell's last value."""

    _shown_in: int | None = None

    def _show(self) -> None:
        raise NotImplementedError

    def show(self) -> None:
        """Display this now."""
        self._show()
        self._shown_in = getattr(shell(), "execution_count", None)

    def _ipython_display_(self) -> None:
        if self._shown_in is None or self._shown_in != getattr(shell(), "execution_count", None):
            self._show()


# JupyterLab saves a widget's output but not the widget, and then shows an error in its place. So
# a stand-in follows each one, and this shows whichever of the two works.
_ONE_OR_THE_OTHER = """<style>
.jp-OutputArea-child:has(+ * .ck-stand-in):not(:has(.ck-alive:not(.jupyter-widgets-disconnected))),
.jp-OutputArea-child:has(.ck-alive:not(.jupyter-widgets-disconnected)) + :has(.ck-stand-in),
.ck-stand-in:not(.jp-OutputArea *) { display: none !important; }
</style>"""


def show_widget(widget: Any, advice: str, still: Callable[[], Picture] | None = None) -> None:
    """Display a widget, and what a reopened notebook or a restarted kernel shows in its place."""
    widget.add_class("ck-alive")
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    publish({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""})
    picture = still() if still else None
    data, metadata = picture.bundle(stored=True) if picture else ({"text/plain": advice}, {})
    shown = f"<p><b>{escape(advice)}</b></p>{picture.html() if picture else ''}"
    publish(
        data | {"text/html": f'{_ONE_OR_THE_OTHER}<div class="ck-stand-in">{shown}</div>'}, metadata
    )
