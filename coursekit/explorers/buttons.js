// The presets and tools as a Jupyter widget. browser.py puts elements.js in front of this file.

export default {
  render({ model, el }) {
    const rows = { presets: addRow("ck-presets", el), tools: addRow("ck-tools", el) };
    element("span", "", rows.presets).textContent = "Try:";
    const explorer = () => el.closest(".ck-explorer");
    const moment = () => explorer()?.querySelector(".ck-player")?.player.moment;
    // A slider's own box would read 0,03 as 0, and round 900 to a notch. So Python reads it instead.
    let before = null;
    const watch = (event) => {
      const box = event.target;
      if (!box.matches?.(".widget-readout") || !explorer()?.contains(box)) return;
      if (event.type === "focus") return (before = box.textContent);
      if (event.type === "keydown" && event.key !== "Enter") return;
      event.stopPropagation();
      event.preventDefault();
      if (event.type === "keydown") return box.blur();
      const typed = box.textContent, control = [...box.closest(".ck-controls").children].indexOf(box.parentNode);
      if (before === null || typed === before) return;
      box.textContent = before;
      model.send({ typed, control });
    };
    const kinds = ["focus", "keydown", "blur"];
    kinds.forEach((kind) => document.addEventListener(kind, watch, true));
    // A button that changes its name stays the same button, and so keeps the focus.
    const update = () => {
      for (const [row, names] of Object.entries(model.get("names"))) {
        const buttons = [...rows[row].querySelectorAll("button")];
        buttons.slice(names.length).forEach((button) => button.remove());
        rows[row].hidden = !names.length;
        names.forEach((name, place) => {
          const button = buttons[place] ?? addButton(name, rows[row], () => model.send({ row, place, moment: moment() }));
          button.textContent = name;
        });
      }
    };
    model.on("change:names", update);
    update();
    el.classList.add("ck-buttons");
    return () => {
      model.off("change:names", update);
      kinds.forEach((kind) => document.removeEventListener(kind, watch, true));
    };
  },
};
