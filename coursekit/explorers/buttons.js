// The presets and tools as a Jupyter widget. browser.py puts elements.js in front of this file.

export default {
  render({ model, el }) {
    const rows = { presets: addRow("ck-presets", el), tools: addRow("ck-tools", el) };
    element("span", "", rows.presets).textContent = "Try:";
    // A button that changes its name stays the same button, and so keeps the focus.
    const update = () => {
      for (const [row, names] of Object.entries(model.get("names"))) {
        const buttons = [...rows[row].querySelectorAll("button")];
        buttons.slice(names.length).forEach((button) => button.remove());
        rows[row].hidden = !names.length;
        names.forEach((name, place) => {
          const button = buttons[place] ?? addButton(name, rows[row], () => model.send({ row, place }));
          button.textContent = name;
        });
      }
    };
    model.on("change:names", update);
    update();
    return () => model.off("change:names", update);
  },
};
