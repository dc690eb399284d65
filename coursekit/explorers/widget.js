// The player as a Jupyter widget. explorer.py puts paint.js and player.js in front of this file.

export default {
  render({ model, el }) {
    const player = new Player(el);
    const load = () => player.load(model.get("view"));
    const fade = () => player.root.classList.toggle("ck-stale", model.get("stale"));
    model.on("change:view", load);
    model.on("change:stale", fade);
    load();
    fade();
    return () => {
      model.off("change:view", load);
      model.off("change:stale", fade);
      player.destroy();
    };
  },
};
